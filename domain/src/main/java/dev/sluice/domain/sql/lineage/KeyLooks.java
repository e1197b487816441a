package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeysUnknown;
import dev.sluice.domain.mask.StoredKeys;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What one call's analysis knows of stored keys. A column that has not been looked at counts as holding a secret's key, so
 * a statement that passes even so costs no look.
 */
final class KeyLooks {
    private final CatalogFacts facts;
    private final Set<KeyLook> assumed = new LinkedHashSet<>();
    private int pairs;
    private boolean opened;

    KeyLooks(CatalogFacts facts) {
        this.facts = facts;
    }

    StoredKeys found(KeyLook look) {
        StoredKeys found = facts.looked().get(look);
        if (found == null) {
            assumed.add(look);
        }
        return found == null ? StoredKeys.UNREAD : found;
    }

    /** Whether an answer has so far rested on a look that was not taken. */
    boolean assumesAny() {
        return !assumed.isEmpty();
    }

    boolean wasTaken(KeyLook look) {
        return facts.looked().containsKey(look);
    }

    /** The refusal as one that asks for the looks, if it may rest on what was assumed. */
    Refusal unlessLooked(Refusal refusal) {
        return assumed.isEmpty() || refusal.code() != Code.MASKED_COLUMN || refusal instanceof KeysUnknown
                ? refusal
                : new KeysUnknown(assumed, refusal.getMessage());
    }

    int newPair() {
        return pairs++;
    }

    /** Notes that a value is used because its key is fixed, or that a view may compute on a masked one. */
    void noteOpened() {
        opened = true;
    }

    /** If so, an engine may compute on another key's value before it tests the key, and quote it in an error or warning. */
    boolean openedAny() {
        return opened;
    }
}
