package dev.sluice.bootstrap.config;

import dev.sluice.domain.value.Visible;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A config as a person is shown it, set against the one that they last accepted. No password is shown, or stored. */
public final class ConfigChanges {
    /** What is hidden holds no quote, so it cannot end a string and take a key with it. */
    private static final Pattern PASSWORD_KEY =
            Pattern.compile("(?i)(^\\h*+(?:password|api_key|client_secret)\\h*+=\\h*+[\"'])(?:(?!\\$\\{)[^\"'])++");

    /** Nor does this hold what ends a password in a URL, or an escape that could stand for that and take a host with it. */
    private static final Pattern PASSWORD_IN_URL = Pattern.compile(
            "(?i)([?&;:](?:password|pwd)=|://[^/:@\"']*+:(?=[^/@\"']*+@))(?:(?!\\$\\{|\\\\[ux])[^\"'@&;])++");

    private final List<Line> now;
    private final List<Line> before;

    /** The digest covers the table's header too, since the same line means something else under another. */
    record Line(String digest, String table, String text) {
        String stored() {
            return digest + "\t" + table + "\t" + text;
        }

        static Line parse(String stored) {
            String[] parts = (stored + "\t\t").split("\t", -1);
            return new Line(parts[0], parts[1], parts[2]);
        }
    }

    public ConfigChanges(ConfigFiles files, Acceptance last) {
        this.now = linesOf(files, last.id());
        this.before = last.lines().stream().map(Line::parse).toList();
    }

    /** Every line of the config, and then the names in {@code .env}. */
    public List<String> whole() {
        return now.stream().map(Line::text).toList();
    }

    /** Whether there is an earlier acceptance to compare with. */
    public boolean areKnown() {
        return !before.isEmpty();
    }

    /** The lines that are gone and those that are new, with a minus or a plus, under their tables' headers. */
    public List<String> differences() {
        Map<String, List<String>> byTable = new LinkedHashMap<>();
        collect(before, now, "- ", byTable);
        collect(now, before, "+ ", byTable);
        List<String> lines = new ArrayList<>();
        byTable.forEach((table, changed) -> {
            if (!table.isEmpty() && !changed.contains("- " + table) && !changed.contains("+ " + table)) {
                lines.add("  " + table);
            }
            lines.addAll(changed);
        });
        return lines;
    }

    private static void collect(List<Line> lines, List<Line> others, String mark, Map<String, List<String>> byTable) {
        Map<String, Integer> unmatched = new HashMap<>();
        others.forEach(line -> unmatched.merge(line.digest(), 1, Integer::sum));
        for (Line line : lines) {
            if (unmatched.merge(line.digest(), -1, Integer::sum) < 0
                    && !line.text().isBlank()) {
                byTable.computeIfAbsent(line.table(), _ -> new ArrayList<>()).add(mark + line.text());
            }
        }
    }

    static List<Line> linesOf(ConfigFiles files, String salt) {
        List<Line> lines = new ArrayList<>();
        String table = "";
        for (String text : files.text().lines().toList()) {
            String bare = PASSWORD_KEY.matcher(text.replace('\t', ' ')).replaceAll("$1***");
            String shown = Visible.line(PASSWORD_IN_URL.matcher(bare).replaceAll("$1***"));
            table = text.stripLeading().startsWith("[") ? shown : table;
            lines.add(new Line(Acceptance.digest(salt, table + "\n" + text), table, shown));
        }
        SettingsFile dotEnv = files.dotEnv();
        if (dotEnv != null) {
            for (DotEnv.Entry entry : new DotEnv(dotEnv, new Mistakes()).entries()) {
                String text = entry.name() + "=" + entry.template();
                boolean setting = entry.name().equals("SLUICE_OPT_IN");
                lines.add(new Line(
                        Acceptance.digest(salt, text),
                        "",
                        ".env: " + (setting ? Visible.line(text) : entry.name() + "=***")));
            }
        }
        return lines;
    }
}
