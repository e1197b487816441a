package dev.sluice.adapter.sql.session;

import dev.sluice.domain.value.Value;
import java.math.BigInteger;

/** Values that engines spell alike. */
public final class Cells {
    /** Every integer of this many characters is below 2^53. */
    private static final int SAFE_DIGITS = 15;

    private Cells() {}

    public static Value integer(String digits) {
        if (digits.length() <= SAFE_DIGITS && digits.charAt(0) != '0') {
            return new Value.Num(digits);
        }
        return integer(new BigInteger(digits));
    }

    public static Value integer(BigInteger number) {
        return number.bitLength() < Long.SIZE ? Value.of(number.longValue()) : Value.of(number.toString());
    }

    /** JSON has no NaN or Infinity, so those stay text. */
    public static Value floating(String text) {
        return Character.isDigit(text.charAt(text.length() - 1)) ? new Value.Num(text) : Value.of(text);
    }
}
