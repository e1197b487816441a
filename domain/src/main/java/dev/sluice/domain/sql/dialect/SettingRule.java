package dev.sluice.domain.sql.dialect;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** What becomes of a setting that a batch makes. One that has no rule is refused. */
public sealed interface SettingRule {
    /** A time limit, which the batch may only shorten. A bare number counts in this unit. */
    record Shortens(long unitMillis) implements SettingRule {}

    /** It is on or off, and weakens nothing either way. */
    record Switches() implements SettingRule {}

    /** The batch means the same without it. */
    record Skipped() implements SettingRule {}

    /** Sluice works as these values say, in lower case. Any other would change what the batch means. */
    record Assumed(Set<String> values) implements SettingRule {}

    /** It changes how values are stored, so it can be skipped only if no row is written under it. */
    record ShapesValues() implements SettingRule {}

    /** It turns foreign keys off, and their actions with them. So it can be skipped only if none would act under it. */
    record ForeignKeys() implements SettingRule {}

    /** Where bare names are looked for. Rules have judged them already, so it can only be checked. */
    record Path() implements SettingRule {}

    /** These rules, and {@link Skipped} for each of the names. */
    static Map<String, SettingRule> andSkipped(Map<String, SettingRule> rules, String names) {
        Map<String, SettingRule> all = new HashMap<>(rules);
        Arrays.stream(names.strip().split("\\s+")).forEach(name -> all.put(name, new Skipped()));
        return Map.copyOf(all);
    }
}
