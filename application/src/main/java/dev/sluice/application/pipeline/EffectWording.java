package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Effect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a write does, for a person: "delete 1 row from customers; delete 12 rows from orders by cascade". */
final class EffectWording {
    private EffectWording() {}

    static String of(List<Effect> effects) {
        return String.join("; ", phrases(effects));
    }

    /** Sums the effects that are alike, so that a long batch still fits a line. */
    static List<String> phrases(List<Effect> effects) {
        Map<Effect, Long> sums = new LinkedHashMap<>();
        for (Effect effect : effects) {
            if (effect.isNothing()) {
                continue;
            }
            Effect.Count none = new Effect.Count(0, effect.count().certainty());
            Effect kind = new Effect(0, effect.table(), effect.change(), none, effect.unit(), effect.cascade());
            sums.merge(kind, effect.count().number(), Long::sum);
        }
        if (sums.isEmpty()) {
            return List.of("change no row");
        }
        return sums.entrySet().stream()
                .map(sum -> phrase(sum.getKey(), sum.getValue()))
                .toList();
    }

    private static String phrase(Effect kind, long number) {
        String counted = String.format(Locale.ROOT, "%,d %s%s", number, kind.unit(), number == 1 ? "" : "s");
        String amount = switch (kind.count().certainty()) {
            case EXACT -> counted;
            case AT_MOST -> "up to " + counted;
            case ESTIMATE -> "an estimated " + counted;
            case UNKNOWN -> "an unknown number of " + kind.unit() + "s";
        };
        String table = kind.table().name();
        String phrase = switch (kind.change()) {
            case INSERT -> "insert " + amount + " into " + table;
            case UPDATE -> "update " + amount + " in " + table;
            case DELETE -> "delete " + amount + " from " + table;
            case WRITE -> "add or overwrite " + amount + " in " + table;
            case DEFINE -> "change the definition of " + table;
            case MAINTAIN, CANCEL, END -> kind.change().label() + " " + table;
            case TRIGGER -> "run triggers on " + table;
            case RUN -> "run " + table + ", whose effect is unknown";
        };
        return kind.cascade() ? phrase + " by cascade" : phrase;
    }
}
