package dev.sluice.domain.mask;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.Serial;
import java.util.Collection;
import java.util.List;

/** A refusal that a look at the stored keys may lift. It stands for whoever does not look, so nothing passes unseen. */
public final class KeysUnknown extends Refusal {
    @Serial
    private static final long serialVersionUID = 1;

    private final transient List<KeyLook> looks;

    public KeysUnknown(Collection<KeyLook> looks, String message) {
        super(Code.MASKED_COLUMN, message);
        this.looks = List.copyOf(looks);
    }

    public List<KeyLook> looks() {
        return looks;
    }
}
