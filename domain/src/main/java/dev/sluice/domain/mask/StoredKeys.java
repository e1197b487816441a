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
import java.util.stream.Stream;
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
            String name = row.substring(row.indexOf('\0') + 1);
            switch (look.kind()) {
                case NAMES, SIBLINGS -> {
                    if (KeyValueShape.namesSecret(name.stripTrailing(), masking)) {
                        secrets.add(name);
                        holders.add(row.substring(0, Math.max(0, row.indexOf('\0'))));
                    }
                }
                case INNER_NAMES ->
                    Stream.of(unescaped(row, json)).filter(masking::mayMask).forEach(secrets::add);
                case SAMPLE -> documents.holdsSecret(row);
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

    /** Why the column is not clear, to follow its name. */
    public String reason() {
        return secrets.isEmpty()
                ? "could not be searched in full for the keys of secrets"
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
