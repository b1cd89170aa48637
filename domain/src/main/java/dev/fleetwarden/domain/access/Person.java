package dev.fleetwarden.domain.access;

import java.util.Collection;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who a provider says that someone is. Kubernetes' own {@code system:} names are out of reach. */
public record Person(String name, Set<String> groups) {
  private static final int MAX_LENGTH = 512;

  public Person {
    groups = Collections.unmodifiableSortedSet(new TreeSet<>(groups));
    if (!isAssertable(name) || !groups.stream().allMatch(Person::isAssertable)) {
      throw new IllegalArgumentException("A reserved or malformed user or group name");
    }
  }

  /** Nobody if the name may not be asserted; a group that may not be is left out. */
  public static Optional<Person> asserted(String name, Collection<String> groups) {
    return isAssertable(name)
        ? Optional.of(
            new Person(
                name, groups.stream().filter(Person::isAssertable).collect(Collectors.toSet())))
        : Optional.empty();
  }

  /**
   * Names travel in HTTP headers, whose readers trim them: " system:admin" would arrive as the real
   * thing, and "ann " as Ann.
   */
  public static boolean isAssertable(String name) {
    return !name.isEmpty()
        && name.length() <= MAX_LENGTH
        && name.equals(name.strip())
        && !name.startsWith("system:")
        && name.codePoints()
            .noneMatch(
                c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE);
  }

  public Person alsoIn(Set<String> more) {
    return more.isEmpty()
        ? this
        : new Person(
            name, Stream.concat(groups.stream(), more.stream()).collect(Collectors.toSet()));
  }

  /** Whether this is the same person as {@code earlier}, and has lost no group since. */
  public boolean keepsAllOf(Person earlier) {
    return name.equals(earlier.name) && groups.containsAll(earlier.groups);
  }
}
