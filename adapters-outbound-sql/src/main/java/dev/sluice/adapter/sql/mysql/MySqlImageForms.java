package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Strings are kept as their stored bytes, so that no conversion of character sets can touch them. */
final class MySqlImageForms implements ImageForms {
    private static final Pattern BYTES = Pattern.compile(".*(binary|blob|point|linestring|polygon|vector)|geom.*");

    /** Rows are found by their keys' local times, and such a time may lead to another row, an hour apart. */
    private static final String REPEATED = "~";

    /** A column's definition, as the shape gives it. */
    private record Declared(String type, String charset, String collation, String extra) {
        static Declared of(TableShape table, String column) {
            String[] parts = table.definitionOf(column).split("\\|", 5);
            return new Declared(parts[0].toLowerCase(Locale.ROOT), parts[1], parts[2], parts[3]);
        }

        boolean isString() {
            return !charset.isEmpty() && !charset.equals("binary");
        }

        boolean isBytes() {
            return charset.equals("binary") || BYTES.matcher(type).matches();
        }
    }

    @Override
    public String cell(TableShape table, String column, String quoted) {
        Declared declared = Declared.of(table, column);
        return switch (declared.type()) {
            // A FLOAT prints six digits of its own.
            case "float", "double" -> "CAST(" + quoted + " + 0e0 AS CHAR)";
            case "bit", "year" -> "CAST(CAST(" + quoted + " AS UNSIGNED) AS CHAR)";
            // In the session's time zone, one hour a year is ambiguous. MariaDB gives NULL for the zero date.
            case "timestamp" -> {
                String seconds = "CAST(COALESCE(UNIX_TIMESTAMP(" + quoted + "), 0 * LENGTH(" + quoted + ")) AS CHAR)";
                yield table.key().contains(column)
                        ? "CONCAT(" + seconds + ", " + markIfRepeated(quoted) + ")"
                        : seconds;
            }
            case "json" -> JsonImage.cell(quoted);
            // A sql_mode can pad it.
            case "char" -> "HEX(RTRIM(" + quoted + "))";
            case "enum", "set" -> "HEX(CONCAT(" + quoted + "))";
            default ->
                declared.isString() || declared.isBytes() ? "HEX(" + quoted + ")" : "CAST(" + quoted + " AS CHAR)";
        };
    }

    @Override
    public SqlText value(TableShape table, String column, String cell) {
        Declared declared = Declared.of(table, column);
        return switch (declared.type()) {
            case "float", "double" -> around("", new Value.Num(cell.contains("e") ? cell : cell + "e0"), "");
            case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "bit", "year" ->
                around("", new Value.Num(cell), "");
            case "timestamp" ->
                new BigDecimal(cell).signum() == 0
                        ? around("", Value.of("0000-00-00 00:00:00"), "")
                        : around("FROM_UNIXTIME(", new Value.Num(cell), ")");
            case "json" -> JsonImage.value(cell);
            default -> {
                if (declared.isString()) {
                    yield around(
                            "CONVERT(UNHEX(",
                            Value.of(cell),
                            ") USING " + declared.charset() + ") COLLATE " + declared.collation());
                }
                yield declared.isBytes() ? around("UNHEX(", Value.of(cell), ")") : around("", Value.of(cell), "");
            }
        };
    }

    @Override
    public Optional<String> flawIn(String cell, Inquiry inquiry) {
        return cell.endsWith(REPEATED)
                ? Optional.of("a key in the hour that the server's clocks repeat")
                : JsonImage.flawIn(cell);
    }

    @Override
    public boolean isGenerated(TableShape table, String column) {
        return Declared.of(table, column).extra().contains(" GENERATED")
                || Declared.of(table, column).extra().startsWith("ROW ");
    }

    @Override
    public boolean hidesColumns() {
        return true;
    }

    @Override
    public boolean returnsKeys() {
        return false;
    }

    @Override
    public Optional<String> counter(TableShape table) {
        return table.columns().stream()
                .filter(column -> Declared.of(table, column).extra().contains("auto_increment"))
                .findFirst();
    }

    /** A table can hold what strict mode refuses, such as a zero date. What is restored is read back and compared. */
    @Override
    public List<String> setUp(Stream<Cell> cells, Inquiry inquiry) {
        // A trigger's NOW() would follow the time zone, so it changes only for an instant that it has no name for.
        boolean ambiguous = cells.filter(
                        cell -> Declared.of(cell.table(), cell.column()).type().equals("timestamp"))
                .map(cell -> new BigDecimal(cell.text()).longValue())
                .filter(second -> second != 0)
                .distinct()
                .map(second -> "UNIX_TIMESTAMP(FROM_UNIXTIME(" + second + ")) <> " + second)
                .gather(Gatherers.windowFixed(500))
                .anyMatch(tests -> inquiry.rows(SqlText.of("SELECT " + String.join(" OR ", tests)))
                        .getFirst()
                        .flag(0));
        return List.of("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES'"
                + (ambiguous ? ", time_zone = '+00:00'" : ""));
    }

    @Override
    public List<String> lacking(TableName table, Set<String> changes, Inquiry inquiry) {
        if (changes.isEmpty()) {
            return List.of();
        }
        MySqlGrants grants = new MySqlGrants(Row.column(inquiry.rows(SqlText.of("SHOW GRANTS")), 0));
        return changes.stream()
                .filter(privilege -> !grants.holdsOnEveryColumn(privilege, table))
                .toList();
    }

    /** Clocks go back by an hour, and in a few zones by half an hour or by two. */
    private static String markIfRepeated(String quoted) {
        String instant = "UNIX_TIMESTAMP(" + quoted + ")";
        String others = IntStream.of(-7200, -3600, -1800, 1800, 3600, 7200)
                .mapToObj(shift -> "FROM_UNIXTIME(" + instant + " + " + shift + ")")
                .collect(Collectors.joining(", "));
        return "IF(FROM_UNIXTIME(" + instant + ") IN (" + others + "), '" + REPEATED + "', '')";
    }

    static SqlText around(String before, Value value, String after) {
        return new SqlBuilder().text(before).value(value).text(after).build();
    }
}
