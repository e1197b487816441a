package dev.sluice.bootstrap.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.tomlj.Toml;
import org.tomlj.TomlTable;

/** Puts a connection into a config's text or takes one out, and leaves every other line as it is, comments and line ends too. */
public final class ConfigText {
    private static final Pattern AFTER_LINE = Pattern.compile("(?<=\n)");
    private static final Pattern MAY_CLOSE_VALUE = Pattern.compile("[\\]}]|\"{3}|'{3}");

    private final ConfigFiles files;
    private final TomlTable root;

    /** Throws a {@link ConfigException} if the text is not TOML. */
    public ConfigText(ConfigFiles files) {
        SettingsFile file = files.config();
        this.files = files;
        this.root = file == null ? Toml.parse("") : TomlSyntax.parse(file, new Mistakes());
    }

    public Set<String> connections() {
        return connectionsIn(root);
    }

    private static Set<String> connectionsIn(TomlTable table) {
        return table.get("connections") instanceof TomlTable all ? all.keySet() : Set.of();
    }

    public boolean isDefault(String connection) {
        return root.get("default_connection") instanceof String name && name.equalsIgnoreCase(connection);
    }

    public boolean usesKeyring(String connection) {
        return root.get(List.of("connections", connection)) instanceof TomlTable table
                && Objects.equals(table.get("keyring"), true);
    }

    public List<String> queriesOn(String connection) {
        return !(root.get("queries") instanceof TomlTable all)
                ? List.of()
                : all.keySet().stream()
                        .filter(name -> all.get(List.of(name)) instanceof TomlTable query
                                && query.get("connection") instanceof String used
                                && used.equalsIgnoreCase(connection))
                        .sorted()
                        .toList();
    }

    /** The text with more lines at its end, which get its own kind of line end. */
    public static String appended(String text, String more) {
        String end = text.contains("\r\n") ? "\r\n" : "\n";
        return text + (text.isEmpty() || text.endsWith("\n") ? "" : end) + more.replace("\n", end);
    }

    /** The files without the connection, its comments, and the password that {@code add} would have put in {@code .env}. */
    public ConfigFiles without(String connection) {
        List<String> pieces = statements(files.text());
        boolean[] goes = new boolean[pieces.size()];
        String header = "";
        for (int i = 0; i < pieces.size(); i++) {
            String piece = pieces.get(i);
            boolean isHeader = piece.stripLeading().startsWith("[");
            header = isHeader ? piece : header;
            TomlTable alone = Toml.parse(isHeader ? piece : header + piece);
            Set<String> named = connectionsIn(alone);
            if (named.contains(connection) && named.size() > 1) {
                throw new ConfigException(List.of(files.source().config() + ": " + connection
                        + " shares an inline table with other connections. Take it out by hand."));
            }
            goes[i] = !isRemark(piece)
                    && (named.contains(connection) || (alone.contains("default_connection") && isDefault(connection)));
        }
        String text = kept(pieces, goes);
        if (!Toml.parse(text).contains("connections")) {
            text = appended(text, (text.isBlank() ? "" : "\n") + "[connections]\n");
        }
        return files.with(text, dotEnvWithout(PasswordReader.variableFor(connection), text));
    }

    /** Each is a header, a comment, a blank line, or a key with all the lines of its value. The parser says where one ends. */
    private static List<String> statements(String text) {
        List<String> statements = new ArrayList<>();
        StringBuilder open = new StringBuilder();
        for (String line : AFTER_LINE.split(text, -1)) {
            boolean mayEnd = open.isEmpty() || MAY_CLOSE_VALUE.matcher(line).find();
            open.append(line);
            if (mayEnd && !line.isEmpty() && !Toml.parse(open.toString()).hasErrors()) {
                statements.add(open.toString());
                open.setLength(0);
            }
        }
        return statements;
    }

    private static String kept(List<String> pieces, boolean[] goes) {
        StringBuilder text = new StringBuilder();
        boolean lastGoes = false;
        int start = 0;
        for (int i = 0; i <= pieces.size(); i++) {
            if (i < pieces.size() && isRemark(pieces.get(i))) {
                continue;
            }
            boolean nextGoes = i < pieces.size() && goes[i];
            text.append(keptOfGap(pieces.subList(start, i), start == 0, lastGoes, nextGoes, i == pieces.size()));
            text.append(i == pieces.size() || nextGoes ? "" : pieces.get(i));
            lastGoes = nextGoes;
            start = i + 1;
        }
        return text.toString();
    }

    /**
     * What stays of the comments and blank lines between two statements. A comment belongs to the statement just below it,
     * else to the one just above it. One that touches neither, or starts the file, stays.
     */
    private static String keptOfGap(
            List<String> gap, boolean atStart, boolean lastGoes, boolean nextGoes, boolean atEnd) {
        int from = 0;
        int to = gap.size();
        int attached = to;
        while (!atEnd && attached > 0 && !gap.get(attached - 1).isBlank()) {
            attached--;
        }
        while (lastGoes && from < attached && !gap.get(from).isBlank()) {
            from++;
        }
        if (nextGoes && !(atStart && attached == 0)) {
            to = attached;
            while (to > from && gap.get(to - 1).isBlank()) {
                to--;
            }
        }
        return String.join("", gap.subList(from, to));
    }

    private static boolean isRemark(String piece) {
        return piece.isBlank() || piece.stripLeading().startsWith("#");
    }

    private String dotEnvWithout(String variable, String config) {
        SettingsFile file = files.dotEnv();
        String reference = "${" + variable + "}";
        if (file == null || config.contains(reference) || file.text().contains(reference)) {
            return files.dotEnvText();
        }
        List<String> lines = new ArrayList<>(List.of(file.text().split("(?<=\n)|(?<=\r)(?!\n)", -1)));
        for (DotEnv.Entry entry : new DotEnv(file, new Mistakes()).entries().reversed()) {
            if (entry.name().equals(variable)) {
                lines.subList(entry.line() - 1, entry.lastLine()).clear();
            }
        }
        return String.join("", lines);
    }
}
