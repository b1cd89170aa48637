package dev.fleetwarden.hub.quota;

import dev.fleetwarden.api.Api;
import dev.fleetwarden.application.quota.QuotaLedgerStore;
import dev.fleetwarden.domain.delivery.object.FleetwardenMarks;
import dev.fleetwarden.domain.delivery.object.PolicyId;
import dev.fleetwarden.domain.fleet.Failure;
import dev.fleetwarden.domain.fleet.MemberName;
import dev.fleetwarden.domain.quota.Amounts;
import dev.fleetwarden.domain.quota.FleetQuota;
import dev.fleetwarden.domain.quota.QuotaLedger;
import dev.fleetwarden.domain.text.Words;
import dev.fleetwarden.kubeclient.transport.ApiFailures;
import dev.fleetwarden.kubeclient.transport.KubeConnection;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a quota's ledger in a ConfigMap of its fleet: a key for each member, and a line for each
 * namespace, such as {@code shop UID 17 pods=5 pods=8 Echoed 2027-01-01T09:00:00Z}. That is its
 * share's UID, revision and limit, what it holds, and its phase. A share that is settled and holds
 * its limit has the first four alone. Later releases must read this.
 */
public final class ConfigMapQuotaLedgers implements QuotaLedgerStore {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigMapQuotaLedgers.class);
  private static final String SEQUENCE = "fleetwarden.dev/sequence";
  private static final String WHOLE_SINCE = "fleetwarden.dev/whole-since";

  private static final Pattern LINE =
      Pattern.compile("(\\S+) (\\S+) ([0-9]{1,19}) (\\S*)(?: (\\S*) (\\w+) (\\S+))?");

  private final KubeConnection hub;

  public ConfigMapQuotaLedgers(KubeConnection hub) {
    this.hub = hub;
  }

  @Override
  public Result load(PolicyId quota) {
    try {
      var found = find(quota).orElse(null);
      if (found == null) {
        return new Stored(QuotaLedger.UNKNOWN, "");
      }
      if (!isOurs(found)) {
        var name = found.getMetadata().getName();
        return new Failed(
            new Failure.Retriable(
                Failure.Reason.CONFLICT,
                "the ConfigMap " + name + " exists and is not Fleetwarden's"));
      }
      return new Stored(read(quota, found), found.getMetadata().getResourceVersion());
    } catch (KubernetesClientException e) {
      return new Failed(ApiFailures.classify(e));
    }
  }

  @Override
  public Result save(PolicyId quota, QuotaLedger ledger, Stored basis) {
    var data = new TreeMap<String, String>();
    ledger.accounts().forEach((member, account) -> data.put(member.value(), lines(account)));
    var object =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(quota.fleet().value())
            .withName(FleetQuota.objectName(quota))
            .withResourceVersion(basis.version().isEmpty() ? null : basis.version())
            .addToLabels(FleetwardenMarks.MANAGED_BY, FleetwardenMarks.MANAGER)
            .addToLabels(QuotaLedger.MARK, "true")
            .addToAnnotations(SEQUENCE, Long.toString(ledger.sequence()))
            .addToAnnotations(WHOLE_SINCE, ledger.wholeSince().map(Instant::toString).orElse(""))
            .endMetadata()
            .withData(data)
            .build();
    try {
      return new Stored(ledger, hub.client().save(object).getMetadata().getResourceVersion());
    } catch (KubernetesClientException e) {
      return new Failed(ApiFailures.classify(e));
    }
  }

  @Override
  public Optional<Failure> delete(PolicyId quota) {
    try {
      find(quota).filter(ConfigMapQuotaLedgers::isOurs).ifPresent(hub.client()::delete);
      return Optional.empty();
    } catch (KubernetesClientException e) {
      return Optional.of(ApiFailures.classify(e));
    }
  }

  private Optional<ConfigMap> find(PolicyId quota) {
    return hub.client().get(ConfigMap.class, quota.fleet().value(), FleetQuota.objectName(quota));
  }

  private static boolean isOurs(ConfigMap object) {
    return Api.labelsOf(object).get(QuotaLedger.MARK).isPresent();
  }

  private static QuotaLedger read(PolicyId quota, ConfigMap object) {
    try {
      var accounts = new HashMap<MemberName, Map<String, QuotaLedger.Entry>>();
      object
          .getData()
          .forEach((member, lines) -> accounts.put(new MemberName(member), account(lines)));
      return new QuotaLedger(
          Long.parseLong(Api.annotation(object, SEQUENCE).orElse("")),
          Api.annotation(object, WHOLE_SINCE).filter(text -> !text.isEmpty()).map(Instant::parse),
          accounts);
    } catch (IllegalArgumentException | DateTimeParseException _) {
      LOG.warn("The ledger of {} is damaged, and will be made anew from the members", quota);
      return QuotaLedger.UNKNOWN;
    }
  }

  private static Map<String, QuotaLedger.Entry> account(String lines) {
    var account = new HashMap<String, QuotaLedger.Entry>();
    for (var line : lines.lines().toList()) {
      var parts = LINE.matcher(line);
      if (!parts.matches()) {
        throw new IllegalArgumentException(line);
      }
      var grant = new QuotaLedger.Grant(amounts(parts.group(4)), Long.parseLong(parts.group(3)));
      account.put(
          parts.group(1),
          parts.group(5) == null
              ? QuotaLedger.Entry.settled(parts.group(2), grant)
              : new QuotaLedger.Entry(
                  parts.group(2),
                  grant,
                  amounts(parts.group(5)),
                  Words.constant(QuotaLedger.RecountState.class, parts.group(6))
                      .orElseThrow(() -> new IllegalArgumentException(line)),
                  Instant.parse(parts.group(7))));
    }
    return account;
  }

  /** What cannot be read must not pass for nothing. */
  private static Amounts amounts(String text) {
    var amounts = Amounts.read(text);
    if (!amounts.toString().equals(text)) {
      throw new IllegalArgumentException(text);
    }
    return amounts;
  }

  private static String lines(Map<String, QuotaLedger.Entry> account) {
    var lines = new StringBuilder();
    new TreeMap<>(account)
        .forEach(
            (namespace, entry) -> {
              var grant = entry.grant();
              lines.append(
                  "%s %s %s %s".formatted(namespace, entry.uid(), grant.revision(), grant.limit()));
              if (!entry.equals(QuotaLedger.Entry.settled(entry.uid(), grant))) {
                lines.append(
                    " %s %s %s"
                        .formatted(entry.held(), Words.pascalCase(entry.state()), entry.since()));
              }
              lines.append('\n');
            });
    return lines.toString();
  }
}
