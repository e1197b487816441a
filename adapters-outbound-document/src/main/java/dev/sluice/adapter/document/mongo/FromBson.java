package dev.sluice.adapter.document.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.bson.BsonBinaryReader;
import org.bson.BsonDocument;
import org.bson.BsonDocumentReader;
import org.bson.BsonReader;
import org.bson.BsonType;
import org.bson.codecs.BsonValueCodec;
import org.bson.codecs.DecoderContext;
import org.bson.io.BsonInput;
import org.bson.io.BsonInputMark;

/** Reads BSON as relaxed Extended JSON, leaving in the buffer what no answer could hold. */
final class FromBson {
    /** A 16 MB document can have millions of values, and each takes far more room here than there. */
    private static final int MOST_VALUES = 100_000;

    private static final long LAST_ISO_MILLI = 253_402_300_799_999L;
    private static final Value CUT = Value.of(Value.CUT);

    private final Json json;
    private final int mostValues;
    private final int mostBytes;
    private final int shownBytes;
    private int values;
    private boolean cut;

    FromBson(Json json, int maxChars) {
        this.json = json;
        this.mostValues = Math.clamp(2L * maxChars, MOST_VALUES, Integer.MAX_VALUE);
        this.shownBytes = (int) Math.min(Integer.MAX_VALUE, 4L * maxChars);
        // Up to this length, text that holds JSON is masked as a tree, so it must arrive whole.
        this.mostBytes = Math.max(Limits.MAX_STATEMENT_CHARS, shownBytes);
    }

    Value.Obj document(BsonDocument document) {
        try (BsonReader reader = new BsonDocumentReader(document)) {
            reader.readBsonType();
            return (Value.Obj) read(reader);
        }
    }

    /** Reads the value at which the reader stands. */
    Value read(BsonReader reader) {
        values = 0;
        cut = false;
        return value(reader);
    }

    /** Whether the last value read lost fields or elements. */
    boolean lostParts() {
        return cut;
    }

    private Value value(BsonReader reader) {
        values++;
        return switch (reader.getCurrentBsonType()) {
            case DOCUMENT -> object(reader);
            case ARRAY -> array(reader);
            case STRING ->
                prefix(reader, 0)
                        .map(bytes -> Value.of(new String(bytes, UTF_8) + Value.CUT))
                        .orElseGet(() -> Value.of(reader.readString()));
            case INT32 -> Value.of(reader.readInt32());
            case INT64 -> {
                Value number = Value.of(reader.readInt64());
                yield number instanceof Value.Num ? number : wrapped("$numberLong", number);
            }
            case DOUBLE -> {
                double number = reader.readDouble();
                String digits = Double.toString(number);
                yield Double.isFinite(number) ? new Value.Num(digits) : wrapped("$numberDouble", Value.of(digits));
            }
            case DECIMAL128 ->
                wrapped("$numberDecimal", Value.of(reader.readDecimal128().toString()));
            case BOOLEAN -> Value.of(reader.readBoolean());
            case OBJECT_ID -> wrapped("$oid", Value.of(reader.readObjectId().toHexString()));
            case DATE_TIME -> wrapped("$date", date(reader.readDateTime()));
            case NULL -> {
                reader.readNull();
                yield Value.NULL;
            }
            case BINARY -> binary(reader);
            case REGULAR_EXPRESSION,
                    TIMESTAMP,
                    MIN_KEY,
                    MAX_KEY,
                    UNDEFINED,
                    SYMBOL,
                    DB_POINTER,
                    JAVASCRIPT,
                    JAVASCRIPT_WITH_SCOPE,
                    END_OF_DOCUMENT -> rare(reader);
        };
    }

    private Value object(BsonReader reader) {
        List<Value.Field> fields = new ArrayList<>();
        boolean whole = true;
        reader.readStartDocument();
        while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
            if (values < mostValues) {
                fields.add(new Value.Field(reader.readName(), value(reader)));
            } else {
                whole = false;
                reader.skipName();
                reader.skipValue();
            }
        }
        reader.readEndDocument();
        if (!whole) {
            cut = true;
            fields.add(new Value.Field(Value.CUT, CUT));
        }
        return new Value.Obj(fields);
    }

    /** One long array may spend only half of what is left, so that the fields after it are still read. */
    private Value array(BsonReader reader) {
        List<Value> items = new ArrayList<>();
        int last = values + (mostValues - values) / 2;
        boolean whole = true;
        reader.readStartArray();
        while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
            if (values < last) {
                items.add(value(reader));
            } else {
                whole = false;
                reader.skipValue();
            }
        }
        reader.readEndArray();
        if (!whole) {
            cut = true;
            items.add(CUT);
        }
        return new Value.Arr(items);
    }

    private Value binary(BsonReader reader) {
        String subtype = HexFormat.of().toHexDigits(reader.peekBinarySubType());
        Base64.Encoder base64 = Base64.getEncoder();
        String data = prefix(reader, 1)
                .map(bytes -> base64.encodeToString(bytes) + Value.CUT)
                .orElseGet(() -> base64.encodeToString(reader.readBinaryData().getData()));
        return wrapped(
                "$binary",
                new Fields().put("base64", data).put("subType", subtype).build());
    }

    /** The first bytes of a string or binary value, if it is too long to read whole. The reader then moves past it. */
    private Optional<byte[]> prefix(BsonReader reader, int bytesAfterLength) {
        if (!(reader instanceof BsonBinaryReader binary)) {
            return Optional.empty();
        }
        BsonInput input = binary.getBsonInput();
        BsonInputMark start = input.getMark(Integer.MAX_VALUE);
        if (input.readInt32() <= mostBytes) {
            start.reset();
            return Optional.empty();
        }
        byte[] bytes = new byte[shownBytes];
        input.skip(bytesAfterLength);
        input.readBytes(bytes);
        start.reset();
        reader.skipValue();
        return Optional.of(bytes);
    }

    private static Value date(long millis) {
        return millis >= 0 && millis <= LAST_ISO_MILLI
                ? Value.of(Instant.ofEpochMilli(millis).toString())
                : wrapped("$numberLong", Value.of(Long.toString(millis)));
    }

    private Value rare(BsonReader reader) {
        BsonDocument holder = new BsonDocument(
                "v",
                new BsonValueCodec().decode(reader, DecoderContext.builder().build()));
        return ((Value.Obj) json.parse(holder.toJson())).fields().getFirst().value();
    }

    private static Value wrapped(String type, Value value) {
        return new Fields().put(type, value).build();
    }
}
