package dev.sluice.adapter.state.backend;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;

/** What can be wrong with the state store. The model reads these, so none says where the store is. */
public enum StateFault {
    FULL("is on a full disk. A person needs to make room"),
    DAMAGED("is damaged, and was left as it is. A person needs to restore it, or move it aside to start a new one"),
    NEWER("was made by a newer Sluice, and was left as it is. A person needs to upgrade this one"),
    FOREIGN("would share a database that holds other tables. A person needs to give it an empty one"),
    FORBIDDEN("cannot be written. A person needs to check its permissions"),
    BUSY("is locked by another process. Try again. If that lasts, a person needs to end that process"),
    UNREACHABLE("cannot be reached. A person needs to check its server"),
    OTHER("has failed. A person needs to check it and its disk, which may be full");

    private final String words;

    StateFault(String words) {
        this.words = words;
    }

    /** The detail is a code or a name. A driver's message could quote a ticket. */
    public Refusal refusal(String detail) {
        return Code.STATE_FAILED.refusal(
                "Sluice's state store " + words + " (" + detail + "). `sluice doctor` says where it is.");
    }
}
