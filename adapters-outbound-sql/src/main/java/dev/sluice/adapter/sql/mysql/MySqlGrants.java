package dev.sluice.adapter.sql.mysql;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.NameRules;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The privileges on objects in the lines of SHOW GRANTS, which unlike information_schema counts active roles. */
final class MySqlGrants {
    private static final String NAME = "(\\*|(?:`[^`]*`)++|(?:\"[^\"]*\")++|\\w+)";
    private static final Pattern GRANT =
            Pattern.compile("GRANT (.+?) ON (?:[A-Z]+ )*" + NAME + "\\." + NAME + " TO ", Pattern.DOTALL);
    private static final Pattern COLUMN_LIST = Pattern.compile(" \\((?:`[^`]*`|[^)])*+\\)");
    private static final Pattern PATTERN_PART = Pattern.compile("\\\\(.)|.", Pattern.DOTALL);

    private final List<Grant> grants;
    private final List<String> lines;

    /** The database and table are as the server quotes them, or {@code *}. */
    record Grant(List<String> privileges, String database, String table) {}

    MySqlGrants(List<String> lines) {
        this.lines = lines;
        grants = lines.stream()
                .map(GRANT::matcher)
                .filter(Matcher::lookingAt)
                .map(grant -> new Grant(
                        List.of(COLUMN_LIST
                                .matcher(grant.group(1))
                                .replaceAll("")
                                .split(", ?", -1)),
                        grant.group(2),
                        grant.group(3)))
                .toList();
    }

    /** Whether the account has a privilege on a table. The table {@code *} stands for all in its database. */
    boolean holds(String privilege, TableName table) {
        return grants.stream()
                .anyMatch(grant -> (grant.privileges().contains(privilege)
                                || grant.privileges().contains("ALL PRIVILEGES"))
                        && covers(grant.database(), Objects.requireNonNullElse(table.schema(), ""))
                        && (grant.table().equals("*")
                                || NameRules.withoutQuotes(grant.table()).equals(table.name())));
    }

    /** As {@link #holds}, which also counts a grant on some columns. */
    boolean holdsOnEveryColumn(String privilege, TableName table) {
        Pattern onSome = Pattern.compile(privilege + COLUMN_LIST.pattern());
        return new MySqlGrants(lines.stream()
                        .map(line -> onSome.matcher(line).replaceAll("USAGE"))
                        .toList())
                .holds(privilege, table);
    }

    List<Grant> all() {
        return grants;
    }

    /** A granted database is a LIKE pattern: {@code `app\_%`} covers {@code app_eu}. */
    private static boolean covers(String granted, String database) {
        String regex = PATTERN_PART
                .matcher(NameRules.withoutQuotes(granted))
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "%" -> ".*";
                            case "_" -> ".";
                            default -> Pattern.quote(Objects.requireNonNullElse(part.group(1), part.group()));
                        }));
        return granted.equals("*") || database.matches(regex);
    }
}
