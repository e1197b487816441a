package dev.sluice.domain.mask;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link KeyLook} found.
 *
 * @param secrets the keys that name a secret
 * @param holders in sampled documents, the keys that lead to a secret; of siblings, the paths of the fields that name one
 * @param complete false if it ran out of rows or time, so that there may be more
 */
public record StoredKeys(List<String> secrets, Set<String> holders, boolean complete) {
    public static final StoredKeys UNREAD = new StoredKeys(List.of(), Set.of(), false);

    private static final Pattern BACKSLASHES = Pattern.compile("\\\\++(?!u00)");

    public static StoredKeys among(List<String> rows, KeyLook look, Masking masking, Json json) {
        List<String> secrets = new ArrayList<>();
        Set<String> holders = new HashSet<>();
        Documents documents = new Documents(masking, json, secrets, holders);
        for (String row : rows) {
            if (look.kind() == KeyLook.Kind.SAMPLE) {
                documents.holdsSecret(row);
            } else if (counts(row, look, masking, json)) {
                int name = row.indexOf('\0') + 1;
                secrets.add(look.kind() == KeyLook.Kind.INNER_NAMES ? unescaped(row, json) : row.substring(name));
                holders.add(row.substring(0, Math.max(0, name - 1)));
            }
        }
        return new StoredKeys(
                secrets.stream().distinct().sorted().toList(),
                holders,
                rows.size() < look.kind().mostRows());
    }

    /** Whether it is certain that no key names a secret. */
    public boolean isClear() {
        return complete && secrets.isEmpty();
    }

    /** Whether a sample has a secret below this key, or anywhere if that is null. */
    public boolean hasSecretUnder(@Nullable String key) {
        return !secrets.isEmpty() && (key == null || holders.contains(key));
    }

    /** Whether no stored secret's key can equal this one under any collation, as {@code userSsn} can {@code userssn}. */
    public boolean rulesOut(String key, Masking masking) {
        String letters = Segments.letters(key);
        return complete
                && KeyValueShape.isOrdinary(key, masking)
                && secrets.stream().map(Segments::letters).noneMatch(letters::equals);
    }

    /** Whether a row of the look could count, so that a store with very many keys need not keep the others. */
    public static boolean counts(String row, KeyLook look, Masking masking, Json json) {
        return switch (look.kind()) {
            case NAMES, SIBLINGS ->
                KeyValueShape.namesSecret(row.substring(row.indexOf('\0') + 1).stripTrailing(), masking);
            case INNER_NAMES -> masking.mayMask(unescaped(row, json));
            case SAMPLE -> true;
        };
    }

    /** Why the column is not clear, to follow its name. */
    public String reason() {
        return secrets.isEmpty()
                ? "could not be searched in full for the keys of secrets, in half of the call's time"
                : "holds the key " + secrets.getFirst();
    }

    private static String unescaped(String name, Json json) {
        String bare = BACKSLASHES.matcher(name).replaceAll("");
        return bare.contains("\\") && parse('"' + bare + '"', json) instanceof Value.Text(String text) ? text : bare;
    }

    private static @Nullable Value parse(String text, Json json) {
        try {
            return json.parse(text);
        } catch (Refusal notJson) {
            return null;
        }
    }

    /** Finds in a document what {@link KeyMask} would mask by key. */
    private record Documents(Masking masking, Json json, List<String> secrets, Set<String> holders) {
        boolean holdsSecret(String text) {
            Value tree = text.indexOf('"') < 0 ? Value.NULL : parse(text, json);
            if (tree != null) {
                return holdsSecret(tree, "");
            }
            // An hstore, or JSON that was cut: any of its keys may lead to the secret.
            List<String> keys = KeyMask.quotedKeys(text).toList();
            boolean found =
                    secrets.addAll(keys.stream().filter(masking::mayMask).toList());
            holders.addAll(found ? keys : List.of());
            return found;
        }

        private boolean holdsSecret(Value value, String path) {
            boolean found = false;
            if (value instanceof Value.Text(String text)) {
                found = text.contains("\":") && holdsSecret(text);
            } else if (value instanceof Value.Arr array) {
                for (Value item : array.items()) {
                    found |= holdsSecret(item, path);
                }
            } else if (value instanceof Value.Obj object) {
                for (Value.Field field : object.fields()) {
                    found |= holdsSecret(object, field, path.isEmpty() ? field.name() : path + "." + field.name());
                }
            }
            return found;
        }

        private boolean holdsSecret(Value.Obj object, Value.Field field, String path) {
            boolean secret = masking.masksKey(null, path, new Column(field.name(), KeyMask.kindOf(field.value())))
                    || KeyValueShape.isSecretIn(object, field, masking);
            if (secret) {
                secrets.add(field.name());
            }
            boolean holds = secret || holdsSecret(field.value(), path);
            if (holds) {
                holders.add(field.name());
            }
            return holds;
        }
    }
}
