package dev.fleetwarden.api.files;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the word that a user probably meant. */
public final class Spelling {
  private static final int LONGEST_WORD = 80;

  private Spelling() {}

  public static Optional<String> nearest(String word, Collection<String> known) {
    return known.stream().sorted().min(Comparator.comparingInt(other -> distance(word, other)));
  }

  /** Levenshtein's distance, whatever the case. */
  static int distance(String one, String other) {
    var from = one.substring(0, Math.min(one.length(), LONGEST_WORD)).toLowerCase(Locale.ROOT);
    var to = other.toLowerCase(Locale.ROOT);
    var row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, 1 + Math.min(row[j], row[j + 1]));
      }
    }
    return row[to.length()];
  }
}
