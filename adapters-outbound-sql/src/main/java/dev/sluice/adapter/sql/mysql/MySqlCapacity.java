package dev.sluice.adapter.sql.mysql;

import dev.sluice.domain.sql.ColumnType;
import java.math.BigInteger;
import java.util.Map;
import java.util.Set;

/** What kind of value each type holds, and how much of it. */
final class MySqlCapacity {
    static final Map<String, Integer> INTEGER_BITS = Map.of(
            "TINYINT",
            8,
            "BOOL",
            8,
            "BOOLEAN",
            8,
            "SMALLINT",
            16,
            "MEDIUMINT",
            24,
            "INT",
            32,
            "INTEGER",
            32,
            "BIGINT",
            64);
    static final Map<String, Long> TEXT_BYTES =
            Map.of("TINYTEXT", 255L, "TEXT", 65_535L, "MEDIUMTEXT", 16_777_215L, "LONGTEXT", 4_294_967_295L);
    private static final Set<String> DECIMALS = Set.of("DECIMAL", "NUMERIC", "DEC", "FIXED");
    static final Set<String> FLOATS = Set.of("FLOAT", "DOUBLE");
    static final Set<String> DATES = Set.of("DATE", "DATETIME", "TIMESTAMP");

    private MySqlCapacity() {}

    static boolean isNumber(ColumnType type) {
        return isExactNumber(type) || FLOATS.contains(type.name());
    }

    static long scale(ColumnType type) {
        return DECIMALS.contains(type.name()) ? type.size(1, 0) : 0;
    }

    /** The first whole number that is too large for the type. */
    static BigInteger above(ColumnType type) {
        Integer bits = INTEGER_BITS.get(type.name());
        return bits == null
                ? BigInteger.TEN.pow((int) Math.max(0, type.size(0, 10) - scale(type)))
                : BigInteger.TWO.pow(isUnsigned(type) ? bits : bits - 1);
    }

    /** The first whole number that is too small for it. */
    static BigInteger below(ColumnType type) {
        if (isUnsigned(type)) {
            return BigInteger.ZERO;
        }
        return above(type).negate().subtract(INTEGER_BITS.containsKey(type.name()) ? BigInteger.ONE : BigInteger.ZERO);
    }

    static long bytes(ColumnType type) {
        return TEXT_BYTES.getOrDefault(type.name().replace("BLOB", "TEXT"), type.size(0, 1));
    }

    static boolean isUnsigned(ColumnType type) {
        return type.has("UNSIGNED") || type.has("ZEROFILL");
    }

    static boolean isExactNumber(ColumnType type) {
        return INTEGER_BITS.containsKey(type.name()) || DECIMALS.contains(type.name());
    }

    static boolean isString(ColumnType type) {
        return !type.has("BYTE")
                && (Set.of("CHAR", "CHARACTER", "VARCHAR").contains(type.name())
                        || TEXT_BYTES.containsKey(type.name()));
    }

    static boolean isBinary(ColumnType type) {
        return type.name().endsWith("BINARY") || type.name().endsWith("BLOB");
    }
}
