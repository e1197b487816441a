package dev.sluice.adapter.document.search;

import dev.sluice.application.port.out.TableDetail.Clause;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What a mapping says beyond each field's type, such as an analyzer or {@code dynamic}. */
final class MappingOptions {
    private static final Set<String> HOLD_FIELDS = Set.of("properties", "fields", "runtime", "derived");

    private MappingOptions() {}

    static List<Clause> of(Value mappings) {
        List<Clause> options = new ArrayList<>();
        // _meta is the application's own note, often of when or by what the index was made.
        Trees.fields(mappings).stream()
                .filter(setting ->
                        !HOLD_FIELDS.contains(setting.name()) && !setting.name().equals("_meta"))
                .forEach(setting -> options.add(clause(setting.name(), setting.value())));
        addFields("", mappings, options);
        return options;
    }

    private static void addFields(String prefix, Value parent, List<Clause> options) {
        for (Value.Field field : HOLD_FIELDS.stream()
                .flatMap(key -> Trees.fields(parent, key).stream())
                .toList()) {
            List<Value.Field> own = Trees.fields(field.value()).stream()
                    .filter(option -> !HOLD_FIELDS.contains(option.name())
                            && !option.name().equals("type"))
                    .toList();
            if (!own.isEmpty()) {
                options.add(clause("column " + prefix + field.name(), new Value.Obj(own)));
            }
            addFields(prefix + field.name() + ".", field.value(), options);
        }
    }

    private static Clause clause(String name, Value options) {
        return new Clause(
                Clause.Kind.OPTIONS, name, options, Value.strings(options).anyMatch("script"::equals));
    }
}
