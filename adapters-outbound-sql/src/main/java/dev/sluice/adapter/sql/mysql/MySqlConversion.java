package dev.sluice.adapter.sql.mysql;

import static dev.sluice.adapter.sql.mysql.MySqlCapacity.DATES;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.FLOATS;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.INTEGER_BITS;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.TEXT_BYTES;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.above;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.below;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.bytes;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.isBinary;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.isExactNumber;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.isNumber;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.isString;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.isUnsigned;
import static dev.sluice.adapter.sql.mysql.MySqlCapacity.scale;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.sql.ColumnType;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Which values do not fit a column's new definition. Outside strict mode the server alters them all. In strict mode it
 * rounds numbers and times, and for any other it fails the statement.
 */
final class MySqlConversion {
    private static final int WIDEST_CHARACTER = 4;

    private final MySqlColumn column;
    private final ColumnType was;
    private final ColumnType will;
    private final String value;
    private final List<String> conditions = new ArrayList<>();

    /**
     * What a new definition does to a column.
     *
     * @param conditions each true of values that are altered
     * @param exact false where others may be altered too
     * @param nulls whether NULLs are replaced
     */
    record Change(List<String> conditions, boolean exact, boolean nulls) {}

    MySqlConversion(MySqlColumn column, ColumnType will) {
        this.column = column;
        this.was = column.type();
        this.will = will;
        this.value = column.quoted();
    }

    /** CONVERT TO widens a TEXT column as it needs to, so only characters can be lost. */
    static Change recoded(MySqlColumn column, String charset) {
        MySqlConversion conversion = new MySqlConversion(column, column.type());
        boolean exact = column.charset().isEmpty()
                || conversion.keepCharacters(charset.isEmpty() ? column.databaseCharset() : charset);
        return new Change(conversion.conditions, exact, false);
    }

    Change change() {
        if (will.has("AS")) {
            // An expression takes the place of whatever was stored, unless that was computed too.
            boolean computed = column.extra().matches("(?i)(virtual|stored) generated.*");
            return new Change(List.of(), computed, !computed);
        }
        boolean numbers = (will.has("AUTO_INCREMENT") || will.has("SERIAL"))
                && !column.extra().contains("auto_increment");
        if (numbers) {
            conditions.add(value + " = 0");
        }
        boolean required = will.has("NOT", "NULL") || (will.has("KEY") && !will.has("UNIQUE"));
        boolean replacesNulls =
                numbers || (required && (!column.strict() || will.name().equals("TIMESTAMP")));
        return new Change(conditions, fits(), column.nullable() && replacesNulls);
    }

    /** Adds a condition for each way in which a value may not fit. Returns false if there may be other ways. */
    private boolean fits() {
        String name = will.name();
        if (isExactNumber(will)) {
            return fitsNumber();
        }
        if (isString(will)) {
            return fitsString();
        }
        if (isBinary(will)) {
            return fitsBytes();
        }
        if (DATES.contains(name) || name.equals("TIME")) {
            return fitsTime();
        }
        if (name.equals("ENUM") || name.equals("SET")) {
            return fitsMembers();
        }
        boolean signKept = !isUnsigned(will) || isUnsigned(was);
        if (name.equals("DOUBLE") && will.arguments().isEmpty() && signKept) {
            return FLOATS.contains(was.name()) || INTEGER_BITS.getOrDefault(was.name(), 64) < 64;
        }
        if (name.equals("FLOAT")
                && was.name().equals("DOUBLE")
                && will.arguments().isEmpty()
                && signKept) {
            conditions.add(value + " <> CAST(" + value + " AS FLOAT)");
            return true;
        }
        return name.equals(was.name()) && will.arguments().equals(was.arguments()) && signKept;
    }

    private boolean fitsNumber() {
        if (isString(was) && INTEGER_BITS.containsKey(will.name())) {
            conditions.add(differ(value, "CAST(CAST(" + value + " AS DECIMAL(65)) AS CHAR)"));
        } else if (!isNumber(was)) {
            return false;
        }
        long scale = scale(will);
        if (scale < 0 || scale > 38 || will.size(0, 0) < 0 || will.size(0, 0) > 255) {
            return false;
        }
        boolean exact = isExactNumber(was);
        if (!exact || scale < scale(was)) {
            conditions.add(value + " <> ROUND(" + value + ", " + scale + ")");
        }
        if (!exact || above(will).compareTo(above(was)) < 0) {
            conditions.add("ROUND(" + value + ", " + scale + ") >= " + above(will));
        }
        if (!exact || below(will).compareTo(below(was)) > 0) {
            conditions.add(isUnsigned(will) ? value + " < 0" : "ROUND(" + value + ", " + scale + ") <= " + below(will));
        }
        return true;
    }

    private boolean fitsString() {
        boolean text = !column.charset().isEmpty();
        if (!text
                && !isExactNumber(was)
                && !DATES.contains(was.name())
                && !was.name().equals("JSON")) {
            return false;
        }
        String charset = newCharset();
        if ((text || was.name().equals("JSON")) && !keepCharacters(charset)) {
            return false;
        }
        Long bytes = TEXT_BYTES.get(will.name());
        long held =
                isString(was) ? TEXT_BYTES.getOrDefault(was.name(), was.size(0, 1)) : Long.MAX_VALUE / WIDEST_CHARACTER;
        if (bytes == null) {
            if (will.size(0, 1) < held) {
                conditions.add("CHAR_LENGTH(" + value + ") > " + will.size(0, 1));
            }
        } else if (!will.arguments().isEmpty()) {
            return false;
        } else if (bytes
                < (TEXT_BYTES.containsKey(was.name()) && charset.equals(column.charset())
                        ? held
                        : held * WIDEST_CHARACTER)) {
            conditions.add("LENGTH(CONVERT(" + value + " USING " + charset + ")) > " + bytes);
        }
        boolean padded = bytes == null && !will.name().equals("VARCHAR") && !will.has("VARYING");
        if (padded && text && !was.name().equals("CHAR")) {
            conditions.add(value + " LIKE '% '");
        }
        return true;
    }

    private boolean fitsBytes() {
        if (!isBinary(was) && !isString(was)) {
            return false;
        }
        boolean padded = will.name().equals("BINARY");
        boolean same = was.name().equals("BINARY") && bytes(was) == bytes(will);
        if (padded ? !same : !isBinary(was) || bytes(will) < bytes(was)) {
            conditions.add("LENGTH(" + value + ") " + (padded ? "<> " : "> ") + bytes(will));
        }
        return !will.name().endsWith("BLOB") || will.arguments().isEmpty();
    }

    private boolean fitsTime() {
        if (will.name().equals("TIME") ? !was.name().equals("TIME") : !DATES.contains(was.name())) {
            return false;
        }
        if (will.name().equals("DATE") && !was.name().equals("DATE")) {
            conditions.add(value + " <> CAST(" + value + " AS DATE)");
        } else if (will.size(0, 0) < was.size(0, 0)) {
            conditions.add("MICROSECOND(" + value + ") % " + (long) Math.pow(10, 6.0 - will.size(0, 0)) + " <> 0");
        }
        if (will.name().equals("TIMESTAMP") && !was.name().equals("TIMESTAMP")) {
            conditions.add(
                    value + " <> 0 AND " + value + " NOT BETWEEN FROM_UNIXTIME(1) AND FROM_UNIXTIME(2147483647)");
        }
        return true;
    }

    private boolean fitsMembers() {
        boolean same = was.name().equals(will.name());
        if (!same && !(will.name().equals("ENUM") && isString(was))) {
            return false;
        }
        if (!same) {
            conditions.add(bytesOf(value) + " NOT IN (" + literals(will.arguments()) + ")");
            return keepCharacters(newCharset());
        }
        for (String member : was.arguments()) {
            if (!will.arguments().contains(member)) {
                conditions.add(
                        will.name().equals("ENUM")
                                ? bytesOf(value) + " = " + literals(List.of(member))
                                : "FIND_IN_SET(" + literals(List.of(member)) + ", " + bytesOf(value) + ") > 0");
            }
        }
        return keepCharacters(newCharset());
    }

    private String newCharset() {
        if (!will.charset().isEmpty()) {
            return will.charset();
        }
        // These two words after a type are short for a character set.
        return will.has("ASCII") ? "latin1" : will.has("UNICODE") ? "ucs2" : column.tableCharset();
    }

    private boolean keepCharacters(String charset) {
        // The name is the caller's text, and may have been a string.
        if (!charset.matches("[a-z0-9]+")) {
            return false;
        }
        if (!charset.equals(column.charset()) && !charset.equals("utf8mb4") && !charset.equals("binary")) {
            conditions.add(differ(value, "CONVERT(" + value + " USING " + charset + ")"));
        }
        return !charset.equals("binary");
    }

    private static String differ(String one, String other) {
        return bytesOf(one) + " <> " + bytesOf(other);
    }

    private static String bytesOf(String text) {
        return "CAST(CONVERT(" + text + " USING utf8mb4) AS BINARY)";
    }

    private static String literals(List<String> members) {
        return members.stream()
                .map(member -> "X'" + HexFormat.of().formatHex(member.getBytes(UTF_8)) + "'")
                .collect(Collectors.joining(", "));
    }
}
