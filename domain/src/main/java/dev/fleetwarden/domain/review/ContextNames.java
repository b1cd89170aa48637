package dev.fleetwarden.domain.review;

import dev.fleetwarden.domain.fleet.Digests;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.fleet.Names;
import java.util.Locale;

/** Names members after kubeconfig contexts, whose names may hold anything. */
public final class ContextNames {
  private static final int LONGEST = 63;
  private static final int DIGEST = 8;

  private ContextNames() {}

  /** A name that is fit for an object and for a label. One that is fit already stays as it is. */
  public static MemberName memberName(String context) {
    if (Names.isDnsSubdomain(context) && Names.isLabelValue(context)) {
      return new MemberName(context);
    }
    var name = trimmed(context.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"));
    if (!name.isEmpty() && name.length() <= LONGEST) {
      return new MemberName(name);
    }
    // The end of a long name, such as an ARN, is what tells it from its neighbours.
    var tail = name.substring(Math.max(0, name.length() - (LONGEST - DIGEST - 1)));
    return new MemberName(trimmed(tail + "-" + Digests.of(context).substring(0, DIGEST)));
  }

  private static String trimmed(String name) {
    return name.replaceAll("^-|-$", "");
  }
}
