package dev.sluice.adapter.sql.session;

import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;

/** Binds a call's values. Strings stay strings, which each of these engines converts as the statement needs. */
final class Parameters {
    private Parameters() {}

    static void bind(PreparedStatement statement, List<Value> params, Json json) throws SQLException {
        int index = 0;
        for (Value param : params) {
            index++;
            Optional<byte[]> binary = Value.asBinary(param);
            switch (param) {
                case Value.Null _ -> statement.setNull(index, Types.VARCHAR);
                case Value.Bool(boolean flag) -> statement.setBoolean(index, flag);
                case Value.Text(String text) -> statement.setString(index, text);
                case Value.JsonText(String text) -> statement.setString(index, text);
                case Value.Num(String digits) -> bindNumber(statement, index, digits);
                case Value.Obj _ when binary.isPresent() -> statement.setBytes(index, binary.get());
                case Value.Obj _, Value.Arr _ -> statement.setString(index, json.write(param));
            }
        }
    }

    /** Types a number as SQL types its literal: an integer, a decimal or, with an exponent, a double. */
    private static void bindNumber(PreparedStatement statement, int index, String digits) throws SQLException {
        if (digits.contains("e") || digits.contains("E")) {
            statement.setDouble(index, Double.parseDouble(digits));
            return;
        }
        BigDecimal number = new BigDecimal(digits);
        if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
            statement.setLong(index, number.longValue());
        } else {
            statement.setBigDecimal(index, number);
        }
    }
}
