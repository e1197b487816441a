package dev.sluice.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.pipeline.Pipeline;
import dev.sluice.application.pipeline.Store;
import dev.sluice.domain.secret.Redactor;
import dev.sluice.domain.secret.Secret;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.NullMarked;

/** The rules. Each has its reason, and at least one deliberate violation in {@code violations.txt}. */
enum Rules {
    INWARD_DEPENDENCIES("a decision must be readable without knowing any driver, and an adapter replaceable alone"),
    PURE_CORE(
            "a decision that depends only on its arguments can be tested, and all of these are in java.base, where JPMS cannot forbid them"),
    ONE_PIPELINE("a second way to a store would be a way around the guard, the rules and the audit trail"),
    CONTAINED_LIBRARIES("a library that stays in one package can be replaced, and is loaded only when that package is"),
    NAMELESS_ENGINES("code that asks which engine it has gives a new one another's behaviour; ask for a capability"),
    STANDARD_STREAMS("one stray line on stdout breaks the protocol, and clients keep what goes to stderr"),
    WRAPPED_SECRETS("code that cannot read a credential cannot leak it"),
    UNIQUE_NAMES("a name in a stack trace, a search or the manual should lead to one file"),
    TIDY_PACKAGES("packages without cycles can be read in order, and the null checker skips an unmarked one");

    private static final String DOMAIN = "dev.sluice.domain..";
    private static final String APPLICATION = "dev.sluice.application..";
    private static final String COMMON = "dev.sluice.adapter.common..";
    private static final String MCP = "dev.sluice.adapter.mcp..";
    private static final String WEB = "dev.sluice.adapter.web..";
    private static final String SIGN_IN = "dev.sluice.adapter.web.signin";
    private static final String SQL = "dev.sluice.adapter.sql..";
    private static final String REDIS = "dev.sluice.adapter.redis..";
    private static final String DOCUMENT = "dev.sluice.adapter.document..";
    private static final String STATE_BACKEND = "dev.sluice.adapter.state.backend";
    private static final String CLIENT_FILES = "dev.sluice.bootstrap.client.merge";
    private static final String BOOTSTRAP = "dev.sluice.bootstrap..";

    private final String reason;

    Rules(String reason) {
        this.reason = reason;
    }

    ArchRule rule() {
        ArchRule rule = switch (this) {
            case INWARD_DEPENDENCIES -> layers();
            case PURE_CORE ->
                noClasses()
                        .that()
                        .resideInAnyPackage(DOMAIN, APPLICATION)
                        .should()
                        .accessTargetWhere(JdkUses.OUTSIDE_WORLD);
            case ONE_PIPELINE -> onePipeline();
            case CONTAINED_LIBRARIES -> libraries();
            case NAMELESS_ENGINES ->
                // The demo and the state store are users of their engines, as a config is.
                classes()
                        .that()
                        .resideOutsideOfPackages("dev.sluice.bootstrap.demo", STATE_BACKEND)
                        .should(new EngineNames());
            case STANDARD_STREAMS ->
                noClasses()
                        .that()
                        .haveNameNotMatching("dev\\.sluice\\.bootstrap\\.Main(\\$.*)?")
                        .should()
                        .accessTargetWhere(JdkUses.STANDARD_STREAMS);
            case WRAPPED_SECRETS ->
                noClasses()
                        .that()
                        .resideOutsideOfPackages(
                                BOOTSTRAP,
                                "dev.sluice.adapter.common.secret",
                                "dev.sluice.adapter.common.notice",
                                SIGN_IN,
                                SQL,
                                REDIS,
                                DOCUMENT)
                        .and()
                        .doNotBelongToAnyOf(Redactor.class)
                        .should()
                        .accessTargetWhere(member(Secret.class, "reveal"));
            case UNIQUE_NAMES ->
                classes()
                        .that()
                        .areTopLevelClasses()
                        .and()
                        .doNotHaveSimpleName("package-info")
                        .should(new UniqueNames());
            case TIDY_PACKAGES ->
                CompositeArchRule.of(
                                slices().matching("dev.sluice.(**)").should().beFreeOfCycles())
                        .and(classes()
                                .should(be(describe(
                                        "in a @NullMarked package",
                                        type -> type.getPackage().isAnnotatedWith(NullMarked.class)))));
        };
        return rule.because(reason);
    }

    private static ArchRule layers() {
        return layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("domain")
                .definedBy(DOMAIN)
                .layer("application")
                .definedBy(APPLICATION)
                .layer("common")
                .definedBy(COMMON)
                .layer("mcp")
                .definedBy(MCP)
                .layer("web")
                .definedBy(WEB)
                .layer("sql")
                .definedBy(SQL)
                .layer("redis")
                .definedBy(REDIS)
                .layer("mongo")
                .definedBy("dev.sluice.adapter.document.mongo..")
                .layer("search")
                .definedBy("dev.sluice.adapter.document.search..")
                .layer("state")
                .definedBy("dev.sluice.adapter.state..")
                .layer("bootstrap")
                .definedBy(BOOTSTRAP)
                .whereLayer("domain")
                .mayNotAccessAnyLayer()
                .whereLayer("application")
                .mayOnlyAccessLayers("domain")
                .whereLayer("common")
                .mayOnlyAccessLayers("domain", "application")
                .whereLayer("mcp")
                .mayOnlyBeAccessedByLayers("bootstrap")
                .whereLayer("web")
                .mayOnlyBeAccessedByLayers("bootstrap")
                .whereLayer("sql")
                .mayOnlyBeAccessedByLayers("bootstrap")
                .whereLayer("redis")
                .mayOnlyBeAccessedByLayers("bootstrap")
                .whereLayer("mongo")
                .mayOnlyBeAccessedByLayers("bootstrap")
                .whereLayer("search")
                .mayOnlyBeAccessedByLayers("bootstrap")
                .whereLayer("state")
                .mayOnlyBeAccessedByLayers("bootstrap")
                .whereLayer("bootstrap")
                .mayNotBeAccessedByAnyLayer()
                .ensureAllClassesAreContainedInArchitecture();
    }

    private static ArchRule onePipeline() {
        DescribedPredicate<JavaClass> pipeline = belongToAnyOf(Pipeline.class)
                .or(resideInAPackage(Pipeline.class.getPackageName())
                        .and(describe("package-private", Rules::isHidden)));
        DescribedPredicate<JavaClass> others = not(pipeline.or(resideInAnyPackage(SQL, REDIS, DOCUMENT)));
        return CompositeArchRule.of(noClasses()
                        .that(not(pipeline.or(belongToAnyOf(Approved.class))))
                        .should()
                        .accessTargetWhere(member(Approved.class, "<init>")))
                .and(noClasses()
                        .that(others)
                        .should()
                        .accessTargetWhere(member(Store.class, "read", "preview", "write")))
                // The one exception: doctor, verify and connecting early have no request, and see no stored value.
                .and(noClasses()
                        .that(others)
                        .and()
                        .doNotBelongToAnyOf(Inspection.class, Store.class)
                        .should()
                        .accessTargetWhere(member(
                                Store.class, "connect", "withCatalog", "stampedFacts", "examine", "probeReadPath")));
    }

    private static ArchRule libraries() {
        List<Library> libraries = List.of(
                new Library("java.sql..", SQL + " dev.sluice.adapter.state.store " + STATE_BACKEND),
                new Library("javax.sql.. com.zaxxer..", SQL),
                new Library("org.sqlite..", SQL + " " + STATE_BACKEND),
                new Library("org.postgresql.. com.mysql.. org.mariadb.. com.ibm..", SQL),
                new Library("io.lettuce.. io.netty..", "dev.sluice.adapter.redis.link"),
                new Library("com.mongodb.. org.bson..", "dev.sluice.adapter.document.mongo.."),
                new Library(
                        "java.net.http..",
                        SIGN_IN
                                + " dev.sluice.adapter.document.search.. dev.sluice.bootstrap.demo dev.sluice.adapter.common.notice"),
                new Library("io.modelcontextprotocol.. tools.jackson.databind.. com.fasterxml..", MCP),
                // Only code that reads or writes a stream of JSON. All other code takes the Json port.
                new Library(
                        "tools.jackson.core..",
                        MCP
                                + " dev.sluice.adapter.common.json dev.sluice.adapter.document.search.. dev.sluice.adapter.state.export "
                                + CLIENT_FILES),
                // Lettuce's own interfaces are written in Reactor's types.
                new Library("reactor.. org.reactivestreams..", MCP + " dev.sluice.adapter.redis.link"),
                new Library("org.eclipse.jetty..", "dev.sluice.adapter.mcp.http dev.sluice.adapter.web.. " + BOOTSTRAP),
                new Library("io.micrometer..", "dev.sluice.adapter.mcp.http"),
                new Library("com.nimbusds..", "dev.sluice.adapter.common.oidc"),
                new Library("com.samskivert..", "dev.sluice.adapter.web.page"),
                new Library("picocli..", "dev.sluice.bootstrap.command.."),
                new Library("org.tomlj..", "dev.sluice.bootstrap.config.. " + CLIENT_FILES));
        // A new library has no home until it is given one above.
        String known = libraries.stream()
                .map(Library::packages)
                .collect(Collectors.joining(" ", "dev.sluice.. java.. javax.. jdk.. org.jspecify.. ", ""));
        return CompositeArchRule.of(libraries.stream().map(Library::staysHome).toList())
                .and(classes().should().onlyDependOnClassesThat().resideInAnyPackage(known.split(" ")))
                .as("each library stays in its own package");
    }

    /** Both are lists of package patterns, with spaces between. */
    private record Library(String packages, String homes) {
        ArchRule staysHome() {
            return noClasses()
                    .that()
                    .resideOutsideOfPackages(homes.split(" "))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages.split(" "));
        }
    }

    private static boolean isHidden(JavaClass type) {
        return type.getEnclosingClass()
                .map(Rules::isHidden)
                .orElse(!type.getModifiers().contains(JavaModifier.PUBLIC));
    }

    /** Calls and method references alike. */
    private static DescribedPredicate<JavaAccess<?>> member(Class<?> owner, String... names) {
        return describe(
                owner.getSimpleName() + "." + String.join(" or ", names),
                access -> access.getTargetOwner().isAssignableTo(owner)
                        && List.of(names).contains(access.getName()));
    }
}
