package dev.fleetwarden.domain.delivery;

import java.util.Comparator;

/**
 * A kind of object on a member.
 *
 * @param version empty for the best version that the member serves
 */
public record ResourceKind(String group, String kind, String version)
    implements Comparable<ResourceKind> {
  public static final ResourceKind NAMESPACE = of("", "Namespace");

  private static final Comparator<ResourceKind> ORDER =
      Comparator.comparing(ResourceKind::kind)
          .thenComparing(ResourceKind::group)
          .thenComparing(ResourceKind::version);

  public static ResourceKind of(String group, String kind) {
    return new ResourceKind(group, kind, "");
  }

  @Override
  public int compareTo(ResourceKind other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return kind;
  }
}
