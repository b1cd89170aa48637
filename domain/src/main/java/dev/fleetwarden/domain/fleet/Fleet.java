package dev.fleetwarden.domain.fleet;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;

/** The members of one fleet, each cluster counted once. */
public record Fleet(Map<MemberName, Standing> members) {
  public static final Fleet EMPTY = new Fleet(Map.of());

  public static final Comparator<Member> OLDEST_FIRST =
      Comparator.comparing(Member::enrolledAt).thenComparing(each -> each.id().name());

  public Fleet {
    members = Map.copyOf(members);
  }

  /** Settles which of the members that lead to one cluster stands for it: the oldest. */
  public static Fleet of(Collection<Standing> answers) {
    var members = new HashMap<MemberName, Standing>();
    var holders = new HashMap<ClusterId, MemberName>();
    var undecided = new HashSet<String>();
    for (var answer :
        answers.stream().sorted(Comparator.comparing(Standing::member, OLDEST_FIRST)).toList()) {
      var name = answer.id().name();
      var connection = answer.connection();
      var cluster = answer.cluster().orElse(null);
      var holder = cluster == null ? null : holders.putIfAbsent(cluster, name);
      if (holder != null) {
        connection =
            new Connection.Down(
                Connection.Cause.DUPLICATE_MEMBER,
                "The same cluster is already enrolled as " + holder);
      } else if (connection instanceof Connection.Connecting connecting && cluster == null) {
        undecided.add(connecting.server());
      } else if (connection instanceof Connection.Connected connected
          && undecided.contains(connected.server())) {
        // An older member at this address is about to answer, and will make this one a duplicate.
        connection = new Connection.Connecting(connected.server());
      }
      members.put(name, new Standing(answer.member(), connection));
    }
    return new Fleet(members);
  }

  public Optional<Standing> find(MemberName name) {
    return Optional.ofNullable(members.get(name));
  }
}
