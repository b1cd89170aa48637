package dev.fleetwarden.domain.project;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/** Consecutive user or group IDs. */
public record IdSpan(long first, long size) implements Comparable<IdSpan> {
  private static final Pattern FORM = Pattern.compile("([0-9]{1,10})([-/])([0-9]{1,10})");
  private static final Comparator<IdSpan> ORDER =
      Comparator.comparingLong(IdSpan::first).thenComparingLong(IdSpan::size);

  public IdSpan {
    if (first < 0 || size < 1) {
      throw new IllegalArgumentException("Not a span of IDs: " + first + "/" + size);
    }
  }

  /** Reads either of Origin's forms: {@code FIRST/SIZE} and {@code FIRST-LAST}. */
  public static Optional<IdSpan> parse(String text) {
    var parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      return Optional.empty();
    }
    long first = Long.parseLong(parts.group(1));
    long second = Long.parseLong(parts.group(3));
    long size = parts.group(2).equals("/") ? second : second - first + 1;
    return size < 1 || size > 9_999_999_999L
        ? Optional.empty()
        : Optional.of(new IdSpan(first, size));
  }

  public long last() {
    return first + size - 1;
  }

  public boolean overlaps(IdSpan other) {
    return first <= other.last() && other.first <= last();
  }

  @Override
  public int compareTo(IdSpan other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return first + "/" + size;
  }
}
