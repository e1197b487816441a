package dev.sluice.adapter.common.link;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;

/**
 * What marks a database as a state store. A connection looks for the mark as it opens, since a link, a copy, a tunnel or
 * another name for the host would get past any comparison of URLs.
 */
public final class StateMarks {
    /** In a file's header: "Slce". */
    public static final int APPLICATION_ID = 0x536c6365;

    /** On a server. */
    public static final String SCHEMA = "sluice_state";

    private StateMarks() {}

    public static Refusal refusal() {
        return Code.PERMISSION_DENIED.refusal(
                "This connection leads to a state store of Sluice's, which holds approvals,"
                        + " budgets and the undo journal. No connection may open one. A person needs to change its URL.");
    }
}
