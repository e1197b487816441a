package dev.sluice.domain.redis;

import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The plans for what a key holds. Fields of hashes and streams are masked by name, as everywhere. */
final class KeyPlans {
    private KeyPlans() {}

    /**
     * For keys that are not masked themselves.
     *
     * @param stored whether the reply has nothing but stored values under its fields
     */
    record Shown(@Nullable TableName table, MaskedKeys maskedKeys, boolean stored) implements MaskPlan {
        @Override
        public Value pseudonymize(String key, Value value, Value masked, Pseudonyms pseudonyms) {
            return stored && table != null ? pseudonyms.within(value, masked, this::isPseudonymized) : masked;
        }

        private boolean isPseudonymized(String path, Value.Field field) {
            return maskedKeys.masking().pseudonymizesKey(table, path, new Column(field.name(), Column.Kind.TEXT));
        }

        /** One stray byte makes JSON binary data, in which masking by key would see nothing. */
        @Override
        public Value apply(String key, Value value, Consumer<String> masked) {
            return switch (value) {
                case Value.Arr array -> array.map(item -> apply(key, item, masked));
                case Value.Obj(List<Value.Field> fields)
                when isBinary(fields) -> {
                    Optional<String> name = maskedKeys.maskedJsonKey(
                            table, new Bytes(Value.asBinary(value).orElseThrow()).text());
                    name.ifPresent(masked);
                    yield name.isPresent() ? KeyMask.hide(value) : value;
                }
                case Value.Obj object -> object.map(field -> apply(key, field.value(), masked));
                case Value.Null _, Value.Bool _, Value.Num _, Value.Text _, Value.JsonText _ -> value;
            };
        }

        private static boolean isBinary(List<Value.Field> fields) {
            return fields.size() == 1 && fields.getFirst().name().equals(Value.BASE64);
        }
    }

    /** For a masked key. Its fields' names go too, since a hash of sessions has their IDs as its fields. */
    record Hidden(String label, boolean pseudonym) implements MaskPlan {
        @Override
        public Value pseudonymize(String key, Value value, Value masked, Pseudonyms pseudonyms) {
            return pseudonym && KeyMask.isMask(masked) ? pseudonyms.of(value) : masked;
        }

        @Override
        public Value apply(String key, Value value, Consumer<String> masked) {
            boolean empty = value instanceof Value.Obj(List<Value.Field> fields) && fields.isEmpty();
            if (empty || key.equals("type") || key.equals("length")) {
                return value;
            }
            masked.accept(label);
            return KeyMask.hide(value);
        }
    }

    /** For MGET. The store offers each value as an object whose one field is named by the key. */
    record EachKey(@Nullable TableName table, MaskedKeys maskedKeys) implements MaskPlan {
        @Override
        public Value pseudonymize(String key, Value value, Value masked, Pseudonyms pseudonyms) {
            Value.Field named = ((Value.Obj) value).fields().getFirst();
            return maskedKeys.pseudonymizesKey(named.name()) ? pseudonyms.of(named.value()) : masked;
        }

        @Override
        public Value apply(String key, Value value, Consumer<String> masked) {
            Value.Field named = ((Value.Obj) value).fields().getFirst();
            if (!maskedKeys.masksKey(named.name())) {
                return new Shown(table, maskedKeys, false).apply(key, named.value(), masked);
            }
            masked.accept(maskedKeys.label(named.name()));
            return KeyMask.hide(named.value());
        }
    }
}
