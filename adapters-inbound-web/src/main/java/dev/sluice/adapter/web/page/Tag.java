package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.ApprovalDesk.Standing;
import dev.sluice.domain.connection.Env;

/**
 * A word on a coloured ground.
 *
 * @param tone the style sheet's class for its colour: plain, good, warn or bad
 */
record Tag(String text, String tone) {
    static Tag of(Standing standing) {
        return switch (standing) {
            case WAITING -> new Tag("Waiting", "warn");
            case APPROVED -> new Tag("Approved", "good");
            case USED -> new Tag("Used", "good");
            case DECLINED -> new Tag("Declined", "bad");
            case EXPIRED -> new Tag("Expired", "plain");
        };
    }

    static Tag of(Env env) {
        return new Tag(env.label(), env == Env.PROD ? "bad" : env == Env.STAGING ? "warn" : "plain");
    }
}
