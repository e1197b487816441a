package dev.sluice.bootstrap.config;

import dev.sluice.application.spi.RulePlugin;
import dev.sluice.domain.failure.Code;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads each {@code [[rules]]} table, and has its plug-in make the rule. */
final class RulesReader {
    private RulesReader() {}

    static List<Config.NamedRule> read(Section root, Plugins plugins) {
        List<Section> entries = root.sections("rules");
        // The rules of a jar that was refused would all be reported as unknown.
        if (entries.isEmpty() || !plugins.areAllLoaded()) {
            return List.of();
        }
        List<RulePlugin> known = plugins.providers(RulePlugin.class);
        return entries.stream()
                .flatMap(entry -> read(entry, known, plugins).stream())
                .toList();
    }

    private static Optional<Config.NamedRule> read(Section entry, List<RulePlugin> known, Plugins plugins) {
        String name = entry.string("name");
        if (name == null) {
            entry.mistake("name", "this rule has no name. Add one, such as name = \"change_window\".");
            return Optional.empty();
        }
        try {
            List<RulePlugin> named =
                    known.stream().filter(plugin -> name.equals(plugin.name())).toList();
            if (named.size() == 1) {
                RulePlugin plugin = named.getFirst();
                entry.withOnly(Stream.concat(Stream.of("name"), plugin.settings().stream())
                        .toList());
                return Optional.of(
                        new Config.NamedRule(name, entry.values(), Objects.requireNonNull(plugin.create(entry))));
            }
            if (named.isEmpty() && plugins.someWait()) {
                return Optional.of(new Config.NamedRule(
                        name,
                        Map.of(),
                        _ -> Optional.of(Code.PERMISSION_DENIED.refusal(
                                "The config has a rule from a new jar, which is loaded only once a person reloads."))));
            }
            entry.mistake(
                    "name",
                    "rule " + Section.shown(name)
                            + (named.isEmpty() ? unknown(known) : " is in more than one jar. Keep one in plugins."));
        } catch (RuntimeException | LinkageError fault) {
            String why = fault instanceof IllegalArgumentException && fault.getMessage() != null
                    ? fault.getMessage()
                    : "it failed with " + fault.getClass().getSimpleName() + ". Check its settings and its jar.";
            entry.mistake("name", "rule " + Section.shown(name) + " cannot be set up: " + why);
        }
        return Optional.empty();
    }

    private static String unknown(List<RulePlugin> known) {
        return known.isEmpty()
                ? " is not known. List its jar at the top of the file, as in plugins = [\"rule.jar\"]. The jar must"
                        + " name its class in META-INF/services/" + RulePlugin.class.getName() + "."
                : " is not known. The jars in plugins have: "
                        + known.stream().map(RulePlugin::name).collect(Collectors.joining(", ")) + ".";
    }
}
