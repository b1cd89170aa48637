package dev.fleetwarden.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import dev.fleetwarden.architecture.broken.bootstrap.WiredByHand;
import dev.fleetwarden.platform.Platform;
import dev.fleetwarden.platform.Platforms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HexagonTest {
  private static final String ROOT = "dev.fleetwarden";
  private static final String BROKEN = ROOT + ".architecture.broken";
  private static final Path CHECKOUT = Path.of(System.getProperty("fleetwarden.checkout"));
  private static final JavaClasses FIXTURES = new ClassFileImporter().importPackages(BROKEN);
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  Stream.of(
                          "/test-classes/",
                          "/dev/fleetwarden/testkit/",
                          "/dev/fleetwarden/architecture/")
                      .noneMatch(location::contains))
          .importPackages(ROOT);

  /** Each rule, with what it must say of the fixtures. */
  @SuppressWarnings("ImmutableEnumChecker")
  enum HexagonRule {
    DOMAIN_SEES_ONLY_THE_JDK(Hexagon::domainSeesOnlyTheJdk, "Worldly.library"),
    DOMAIN_IS_PURE(
        Hexagon::domainIsPure,
        "Worldly.clock",
        "Worldly.nanos",
        "Worldly.thread",
        "Worldly.file",
        "Worldly.lookUp"),
    APPLICATION_SEES_ONLY_THE_DOMAIN(Hexagon::applicationSeesOnlyTheDomain, "Leaky.adapter"),
    ADAPTERS_SEE_NO_OTHER_ADAPTER(Hexagon::adaptersSeeNoOtherAdapter, "Nosy.neighbour"),
    ONLY_BOOTSTRAP_SEES_GUICE(Hexagon::onlyBootstrapSeesGuice, "SelfWiring"),
    CAPABILITIES_HAVE_NO_CYCLE(Hexagon::capabilitiesHaveNoCycle, "Worldly.back", "Knowing.kind"),
    DELIVERY_KNOWS_NO_POLICY_KIND(Hexagon::deliveryKnowsNoPolicyKind, "Knowing.kind"),
    REQUESTS_ARE_TYPED(
        _ -> HubRules.requestsAreTyped(),
        "OwnLoopController.request",
        "OwnLoopController.patchByHand"),
    ONLY_KUBECLIENT_MAKES_A_CLIENT(
        _ -> HubRules.onlyKubeclientMakesAClient(), "OwnLoopController.client"),
    CONTROLLERS_RUN_ON_THE_LOOP(_ -> HubRules.controllersRunOnTheLoop(), "OwnLoopController"),
    NOTHING_ELSE_QUEUES_HUB_OBJECTS(
        _ -> HubRules.nothingElseQueuesHubObjects(), "OwnLoopController");

    private final Function<Hexagon, ArchRule> rule;
    private final String[] breaches;

    HexagonRule(Function<Hexagon, ArchRule> rule, String... breaches) {
      this.rule = rule;
      this.breaches = breaches;
    }
  }

  @ParameterizedTest
  @EnumSource
  void theProductKeeps(HexagonRule each) {
    each.rule.apply(new Hexagon(ROOT)).check(PRODUCT);
  }

  @ParameterizedTest
  @EnumSource
  void aFixtureBreaks(HexagonRule each) {
    assertThatThrownBy(() -> each.rule.apply(new Hexagon(BROKEN)).check(FIXTURES))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(each.breaches);
  }

  @Test
  void everyAdapterIsChecked() throws IOException {
    try (var adapters = Files.list(CHECKOUT.resolve("adapters"))) {
      assertThat(adapters.filter(folder -> Files.exists(folder.resolve("pom.xml"))))
          .isNotEmpty()
          .allMatch(folder -> PRODUCT.containPackage(ROOT + "." + folder.getFileName()));
    }
  }

  /** NullAway would take such a package on trust from another module. */
  @Test
  void everyPackageIsNullMarked() {
    assertThat(PRODUCT.stream().map(type -> type.getPackage()).distinct())
        .filteredOn(found -> !found.isAnnotatedWith("org.jspecify.annotations.NullMarked"))
        .isEmpty();
  }

  /** Nested, so that one JVM reads the product's classes for all rules. */
  @Nested
  class OfPlatforms {
    @Test
    void theProductKeepsThem() {
      var rules = PlatformRules.of(ROOT, PRODUCT);

      rules.nothingElseNamesAPlatform().check(PRODUCT);
      rules.everyProviderIsAPlatforms().check(PRODUCT);
      rules.oneControllerReconcilesControlPlanes().check(PRODUCT);
    }

    @Test
    void eachPlatformIsRegisteredUnderItsModulesName() {
      assertThat(Platforms.load())
          .extracting(Platform::name)
          .contains("local", "rosa")
          .containsExactlyInAnyOrderElementsOf(PlatformRules.of(ROOT, PRODUCT).modules());
    }

    @Test
    void aFixtureBreaksEach() {
      var rules = PlatformRules.of(BROKEN, FIXTURES);

      assertThatThrownBy(() -> rules.nothingElseNamesAPlatform().check(FIXTURES))
          .hasMessageContainingAll("WiredByHand.platform", "WiredByHand.rule");
      assertThatThrownBy(() -> rules.everyProviderIsAPlatforms().check(FIXTURES))
          .hasMessageContaining("<" + WiredByHand.class.getName() + "> does not reside");
      assertThatThrownBy(() -> rules.oneControllerReconcilesControlPlanes().check(FIXTURES))
          .hasMessageContaining("WiredByHand.ownLoop");
    }
  }
}
