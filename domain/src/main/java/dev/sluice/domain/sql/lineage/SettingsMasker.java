package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.PasswordSettings;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hides the secrets among a server's settings: replication passwords, and what an application has put there. */
final class SettingsMasker {
    private final PasswordSettings settings;
    private final Masking masking;
    private boolean passwordFollows;

    private SettingsMasker(PasswordSettings settings, Masking masking) {
        this.masking = masking;
        this.settings = settings;
    }

    /** Null for a statement that lists no settings. */
    static @Nullable SettingsMasker of(Parsed parsed, Masking masking) {
        PasswordSettings settings = parsed.tokens().dialect().passwordSettings();
        boolean lists = parsed.statement() instanceof Statement.Listing;
        for (TableName table : parsed.mentions().tables()) {
            lists |= settings.listedIn().contains(table.name().toLowerCase(Locale.ROOT));
        }
        return lists ? new SettingsMasker(settings, masking) : null;
    }

    /** Refuses to read a secret that an application keeps in a setting of its own: {@code SHOW app.jwt_secret}. */
    static void refuseCustomSecrets(Parsed parsed, Conditions conditions, Masking masking) {
        Tokens tokens = parsed.tokens();
        List<String> names = new ArrayList<>();
        if (tokens.get(0).is("SHOW") && !tokens.dialect().has(Quirk.LISTS_OBJECTS)) {
            names.add(IntStream.range(1, tokens.size())
                    .mapToObj(at -> tokens.get(at).text())
                    .collect(Collectors.joining()));
        }
        for (Mentions.Call call : parsed.mentions().calls()) {
            if (call.name().equals("current_setting")) {
                names.add(IntStream.range(call.open(), tokens.partner(call.open()))
                        .mapToObj(at -> conditions.constants().apply(at) instanceof Value.Text(String part) ? part : "")
                        .collect(Collectors.joining()));
            }
        }
        for (String name : names) {
            if (isCustomSecret(name, masking)) {
                throw Masking.refusal(null, name, "read", "Other settings can be.");
            }
        }
    }

    /** The server's own settings have no dot, and hold no secret even if they are called {@code password_encryption}. */
    private static boolean isCustomSecret(String name, Masking masking) {
        return name.contains(".")
                && KeyValueShape.namesSecret(name.substring(name.lastIndexOf('.') + 1), masking)
                && !masking.unmasks(List.of(), name);
    }

    /** Takes each row's cells from left to right. */
    String apply(String position, String cell) {
        boolean hide = passwordFollows && !position.equals("0");
        passwordFollows = settings.whole().contains(cell.toLowerCase(Locale.ROOT)) || isCustomSecret(cell, masking);
        if (hide) {
            return Value.MASK;
        }
        Pattern inside = settings.inside();
        return inside == null ? cell : inside.matcher(cell).replaceFirst("$1" + Value.MASK);
    }
}
