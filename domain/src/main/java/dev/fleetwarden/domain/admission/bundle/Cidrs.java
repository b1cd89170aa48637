package dev.fleetwarden.domain.admission.bundle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Networks as Kubernetes' CEL library reads them, which is more strictly than the JDK. */
final class Cidrs {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern V4 =
      Pattern.compile(OCTET + "(\\." + OCTET + "){3}/(3[0-2]|[12]?\\d)");
  private static final Pattern V6 =
      Pattern.compile("([0-9a-fA-F:]{2,39})/(12[0-8]|1[01]\\d|[1-9]?\\d)");
  private static final List<Integer> V4_MAPPED = List.of(0, 0, 0, 0, 0, 0xffff);

  private Cidrs() {}

  static boolean isValid(String text) {
    var v6 = V6.matcher(text);
    return v6.matches() ? isV6(v6.group(1)) : V4.matcher(text).matches();
  }

  /** Whether a valid address {@code a} lies in one of the networks. */
  static Cel contain(List<String> networks) {
    return networks.isEmpty()
        ? Cel.code("false")
        : Cel.code("$1.exists(n, cidr(n).containsIP(string(a)))", Cel.strings(networks));
  }

  private static boolean isV6(String address) {
    var halves = Arrays.stream(address.split("::", -1)).map(Cidrs::groups).toList();
    int count = halves.stream().mapToInt(List::size).sum();
    if (halves.stream().flatMap(List::stream).anyMatch(g -> g.isEmpty() || g.length() > 4)
        || !(halves.size() == 1 ? count == 8 : halves.size() == 2 && count < 8)) {
      return false;
    }
    var groups = new ArrayList<>(halves.getFirst());
    if (halves.size() == 2) {
      groups.addAll(Collections.nCopies(8 - count, "0"));
      groups.addAll(halves.getLast());
    }
    return !groups.stream().limit(6).map(g -> Integer.parseInt(g, 16)).toList().equals(V4_MAPPED);
  }

  private static List<String> groups(String half) {
    return half.isEmpty() ? List.of() : List.of(half.split(":", -1));
  }
}
