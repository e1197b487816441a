package dev.sluice.domain.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.value.Value;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Makes one connection's pseudonyms. Whoever could have a value of their own choice put through here would learn whose
 * pseudonym it is, so everything is masked first, and a {@link MaskPlan} then says which masks stand for stored values.
 * An instance serves one thread.
 */
public final class Pseudonyms {
    private static final String ALGORITHM = "HmacSHA256";

    /** Without i, l, o and u, so that none is misread and few words are spelt. */
    private static final String DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";

    /** Sixty bits: among ten million people, the chance that any two share a pseudonym is 1 in 23,000. */
    private static final int LENGTH = 12;

    /** Alone, or as an element of JSON or an array that is being written as text. */
    private static final Pattern WRITTEN =
            Pattern.compile("(?<![^\\s\"'{,])~[" + DIGITS + "]{" + LENGTH + "}(?![\\w/])");

    private final Mac mac;

    /** @param connection tells the connection from every other that shares the key */
    public Pseudonyms(byte[] key, String connection) {
        this.mac = keyed(keyed(key).doFinal(connection.getBytes(UTF_8)));
    }

    /** Whether the text is a pseudonym, or quotes one. */
    public static boolean occurIn(String text) {
        return text.indexOf('~') >= 0 && WRITTEN.matcher(text).find();
    }

    /** A stored value's pseudonym, or one for each of its elements. A document may hold a secret, so it stays masked. */
    public Value of(Value stored) {
        return switch (stored) {
            // A CHAR column pads what a VARCHAR holds without.
            case Value.Text(String text) when !text.isEmpty() -> token(text.stripTrailing());
            case Value.Num(String digits) -> token(digits);
            case Value.Bool(boolean flag) -> token(Boolean.toString(flag));
            case Value.Arr array -> array.map(this::of);
            case Value.Obj object
            when isScalar(object) ->
                token(Value.andParts(object).map(Pseudonyms::ownText).collect(Collectors.joining()));
            case Value.Null _, Value.Text _, Value.JsonText _, Value.Obj _ -> KeyMask.hide(stored);
        };
    }

    /**
     * Puts pseudonyms in place of some of a document's masks.
     *
     * @param masked the stored document with its masks, and otherwise of the same shape
     * @param chosen takes a masked field's dotted path, and the field as it is stored
     */
    public Value within(Value stored, Value masked, BiPredicate<String, Value.Field> chosen) {
        return within(stored, masked, "", chosen);
    }

    private Value within(Value stored, Value masked, String prefix, BiPredicate<String, Value.Field> chosen) {
        if (stored instanceof Value.Arr(List<Value> items)
                && masked instanceof Value.Arr(List<Value> shown)
                && items.size() == shown.size()) {
            List<Value> result = new ArrayList<>();
            for (int i = 0; i < items.size(); i++) {
                result.add(within(items.get(i), shown.get(i), prefix, chosen));
            }
            return new Value.Arr(result);
        }
        if (stored instanceof Value.Obj(List<Value.Field> fields)
                && masked instanceof Value.Obj(List<Value.Field> shown)
                && fields.size() == shown.size()) {
            List<Value.Field> result = new ArrayList<>();
            for (int i = 0; i < fields.size(); i++) {
                Value.Field field = fields.get(i);
                String path = prefix + field.name();
                Value value = shown.get(i).value();
                boolean replaced = KeyMask.isMask(value) && chosen.test(path, field);
                result.add(new Value.Field(
                        shown.get(i).name(),
                        replaced ? of(field.value()) : within(field.value(), value, path + ".", chosen)));
            }
            return new Value.Obj(result);
        }
        return masked;
    }

    /** Binary data, and Extended JSON's dates, ids and numbers, come wrapped in an object. */
    private static boolean isScalar(Value.Obj object) {
        return object.fields().size() == 1 && object.fields().getFirst().name().startsWith("$");
    }

    private static String ownText(Value part) {
        return part instanceof Value.Text(String text) ? text : part instanceof Value.Num(String digits) ? digits : "";
    }

    private Value token(String text) {
        long bits = ByteBuffer.wrap(mac.doFinal(text.getBytes(UTF_8))).getLong();
        StringBuilder token = new StringBuilder("~");
        for (int i = 0; i < LENGTH; i++, bits >>>= 5) {
            token.append(DIGITS.charAt((int) (bits & 31)));
        }
        return Value.of(token.toString());
    }

    private static Mac keyed(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
        }
    }
}
