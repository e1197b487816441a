package dev.sluice.bootstrap.config;

import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.PersonalNames;
import dev.sluice.domain.name.Glob;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code mask}, {@code pseudonymize}, {@code unmask} and {@code lookup}, of the whole file or of one connection. */
final class MaskingReader {
    /** Logstash gives its own fields such names. */
    private static final Pattern PRESET = Pattern.compile("@(?!(?:timestamp|version|message|metadata)$)[\\w-]*");

    private MaskingReader() {}

    static Masking read(Section section, Masking inherited) {
        List<Glob> mask = hiding(section, "mask");
        return new Masking(
                plus(inherited.mask(), plus(mask, hiding(section, "pseudonymize"))),
                plus(inherited.unmask(), opening(section, "unmask")),
                plus(inherited.strict(), mask),
                plus(inherited.lookup(), opening(section, "lookup")));
    }

    private static List<Glob> hiding(Section section, String key) {
        List<String> entries = section.names(key, false);
        RegexEntries.refuse(section, key, entries);
        for (String entry : entries) {
            if (PRESET.matcher(entry).matches() && !entry.equals(PersonalNames.PRESET)) {
                section.mistake(
                        key,
                        key + " has " + Section.shown(entry) + ", which is no preset. The only one is "
                                + PersonalNames.PRESET + ". For a field whose name starts with @, write *" + entry
                                + ".");
            }
        }
        return Glob.all(entries);
    }

    private static List<Glob> opening(Section section, String key) {
        List<String> entries = section.names(key, false);
        if (entries.contains(PersonalNames.PRESET)) {
            section.mistake(key, key + " takes no preset. Name each column, as in \"users.email\".");
        }
        return Glob.all(entries);
    }

    private static List<Glob> plus(List<Glob> first, List<Glob> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
