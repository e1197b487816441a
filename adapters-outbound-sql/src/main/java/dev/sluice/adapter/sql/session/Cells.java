package dev.sluice.adapter.sql.session;

import dev.sluice.domain.value.Value;
import java.math.BigInteger;

/** Values that engines spell alike. */
public final class Cells {

    private Cells() {}

    public static Value integer(String digits) {
        // Up to 18 digits fit a long.
        return digits.length() <= 18 ? Value.of(Long.parseLong(digits)) : integer(new BigInteger(digits));
    }

    public static Value integer(BigInteger number) {
        return number.bitLength() < Long.SIZE ? Value.of(number.longValue()) : Value.of(number.toString());
    }

    /** JSON has no NaN or Infinity, so those stay text. */
    public static Value floating(String text) {
        return Character.isDigit(text.charAt(text.length() - 1)) ? new Value.Num(text) : Value.of(text);
    }
}
