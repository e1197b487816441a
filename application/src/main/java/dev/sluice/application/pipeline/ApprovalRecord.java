package dev.sluice.application.pipeline;

import dev.sluice.application.port.in.Caller;
import dev.sluice.domain.rule.Requester;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the approval of a production write stands, as the audit line tells it.
 *
 * @param by who decided on the ticket, or whose client showed the form
 * @param client the name that the client gives itself, where the asking goes through it
 */
record ApprovalRecord(
        Decision decision,
        Channel channel,
        @Nullable String by,
        @Nullable String client,
        @Nullable String ticket) {

    enum Decision {
        APPROVED,
        DECLINED,
        /** A form or a ticket is out, and nobody has answered. */
        PENDING,
        /** The call was cancelled while its form was open. */
        WITHDRAWN,
        /** The connection leaves the asking to the client, so Sluice saw no decision. */
        DELEGATED
    }

    enum Channel {
        FORM,
        TERMINAL,
        CONSOLE,
        CLIENT
    }

    static ApprovalRecord throughClient(Decision decision, Caller caller) {
        Requester who = caller.requester();
        Channel channel = decision == Decision.DELEGATED ? Channel.CLIENT : Channel.FORM;
        boolean unanswered = decision == Decision.PENDING || decision == Decision.WITHDRAWN;
        return new ApprovalRecord(decision, channel, unanswered ? null : who.user(), who.client(), null);
    }

    Value toValue() {
        return new Fields()
                .put("decision", decision.name().toLowerCase(Locale.ROOT))
                .put("by", Value.of(by))
                .put("route", channel.name().toLowerCase(Locale.ROOT))
                .put("client", client)
                .put("ticket", ticket)
                .build();
    }
}
