package dev.fleetwarden.application.controlplane;

import java.security.SecureRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes admin passwords of the shape that OpenShift's installer gives them. */
public final class Passwords {
  private static final String LETTERS = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
  private static final Pattern MIXED = Pattern.compile("(?=.*[a-z])(?=.*[A-Z])(?=.*\\d)");
  private static final SecureRandom RANDOM = new SecureRandom();

  private Passwords() {}

  /** Four groups of five, with both cases and a digit. */
  public static String generate() {
    return Stream.generate(() -> String.join("-", group(), group(), group(), group()))
        .filter(MIXED.asPredicate())
        .findFirst()
        .orElseThrow();
  }

  private static String group() {
    return RANDOM
        .ints(5, 0, LETTERS.length())
        .mapToObj(index -> String.valueOf(LETTERS.charAt(index)))
        .collect(Collectors.joining());
  }
}
