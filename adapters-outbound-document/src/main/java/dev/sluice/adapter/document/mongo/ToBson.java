package dev.sluice.adapter.document.mongo;

import dev.sluice.domain.document.mongo.ExtendedJson;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.List;
import java.util.regex.Pattern;
import org.bson.BSONException;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.json.JsonParseException;
import org.bson.types.Decimal128;

/** Builds BSON from the tree that the guard judged, node for node. */
final class ToBson {
    private static final Pattern INTEGER = Pattern.compile("-?[0-9]+");

    private final Json json;

    /** Read once, so that every command of one operation means the same moment. */
    private final BsonDateTime now = new BsonDateTime(System.currentTimeMillis());

    ToBson(Json json) {
        this.json = json;
    }

    List<BsonDocument> documents(List<Value> values) {
        return values.stream().map(value -> value(value).asDocument()).toList();
    }

    BsonDocument document(Value.Obj object) {
        BsonDocument document = new BsonDocument();
        object.fields().forEach(field -> document.put(field.name(), value(field.value())));
        return document;
    }

    BsonValue value(Value value) {
        return switch (value) {
            case Value.Null _ -> BsonNull.VALUE;
            case Value.Bool(boolean flag) -> BsonBoolean.valueOf(flag);
            case Value.Num(String digits) -> number(digits);
            case Value.Text(String text) -> new BsonString(text);
            case Value.JsonText(String text) -> new BsonString(text);
            case Value.Arr array ->
                new BsonArray(array.items().stream().map(this::value).toList());
            case Value.Obj object when object.equals(ExtendedJson.NOW) -> now;
            case Value.Obj object -> ExtendedJson.isScalar(object) ? scalar(object) : document(object);
        };
    }

    /** The guard took it for one opaque value, so it may become nothing that the server would read further. */
    private BsonValue scalar(Value.Obj wrapped) {
        try {
            BsonValue scalar =
                    BsonDocument.parse("{\"v\":" + json.write(wrapped) + "}").get("v");
            if (scalar != null && !scalar.isDocument() && !scalar.isArray() && !scalar.isString()) {
                return scalar;
            }
        } catch (JsonParseException | BSONException | IllegalArgumentException | DateTimeException malformed) {
            // Refused below, with the forms that work.
        }
        throw Code.BAD_ARGUMENT.refusal("A " + wrapped.fields().getFirst().name() + " value is not valid Extended JSON."
                + " Write it alone in its object, like {\"$oid\":\"<24 hex digits>\"},"
                + " {\"$date\":\"2024-05-01T00:00:00Z\"},"
                + " {\"$numberLong\":\"42\"} or {\"$numberDecimal\":\"9.90\"}.");
    }

    /** As in Extended JSON, a number with a fraction or an exponent is a double. An integer is never rounded. */
    private static BsonValue number(String digits) {
        try {
            if (INTEGER.matcher(digits).matches()) {
                int bits = digits.length() > 20 ? Long.SIZE : new BigInteger(digits).bitLength();
                if (bits < Integer.SIZE) {
                    return new BsonInt32(Integer.parseInt(digits));
                }
                return bits < Long.SIZE
                        ? new BsonInt64(Long.parseLong(digits))
                        : new BsonDecimal128(Decimal128.parse(digits));
            }
            double number = Double.parseDouble(digits);
            if (Double.isFinite(number)) {
                return new BsonDouble(number);
            }
        } catch (NumberFormatException inexact) {
            // Refused below.
        }
        throw Code.BAD_ARGUMENT.refusal("A number in query is too large for MongoDB, which keeps at most 34 digits.");
    }
}
