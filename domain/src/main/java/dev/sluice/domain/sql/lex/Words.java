package dev.sluice.domain.sql.lex;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.StringTokenizer;

/** Word lists, written as text so that they read as tables. */
public final class Words {
    private Words() {}

    public static Set<String> of(String spaced) {
        Set<String> words = new HashSet<>();
        for (StringTokenizer each = new StringTokenizer(spaced); each.hasMoreTokens(); ) {
            words.add(each.nextToken());
        }
        return Collections.unmodifiableSet(words);
    }
}
