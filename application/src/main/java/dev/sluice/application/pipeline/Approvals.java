package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.Proposal;
import dev.sluice.application.port.Tickets;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gets a person's decision on a production write. Whatever goes wrong here, the write does not run. */
final class Approvals {
    private final Tickets tickets;
    private final Json json;

    /** What a dry run found. */
    record Rehearsal(OptionalLong affected, List<String> notes) {}

    Approvals(Tickets tickets, Json json) {
        this.tickets = tickets;
        this.json = json;
    }

    /** The proposal that a person has approved in a terminal for exactly this call. */
    Optional<Proposal> redeem(Call call) {
        return tickets.redeem(fingerprint(call));
    }

    /** Asks through the client, and falls back on a ticket. */
    Proposal ask(Call call, Rehearsal rehearsal) {
        Proposal proposal = new Proposal(fingerprint(call), text(call, rehearsal), rehearsal.affected());
        return switch (call.caller.ask(proposal)) {
            case APPROVED -> proposal;
            case PENDING -> throw Code.APPROVAL_REQUIRED.refusal("Nothing was changed: the person is being asked.");
            case NOT_APPROVED -> throw ticketFor(proposal, rehearsal);
        };
    }

    private Refusal ticketFor(Proposal proposal, Rehearsal rehearsal) {
        return Code.APPROVAL_REQUIRED.refusal(
                "Nothing was changed: no person has approved this write (" + effect(rehearsal)
                        + "). If they want it, they run `sluice approve " + tickets.issue(proposal)
                        + "` in their own terminal within ten minutes. Then repeat this call unchanged.");
    }

    /** Each line of the caller's text is indented behind a bar, so it cannot pose as a line of Sluice's own. */
    private String text(Call call, Rehearsal rehearsal) {
        Request request = call.request;
        StringBuilder text = new StringBuilder("Change PRODUCTION "
                + call.connection().name() + " (" + call.connection().engine().label() + ")?");
        text.append("\nNeeds: ")
                .append(String.join(
                        ", ", Permission.labels(call.operation().needs().permissions())))
                .append('.');
        text.append("\nDry run: ").append(effect(rehearsal)).append('.');
        rehearsal.notes().forEach(note -> text.append("\nNote: ").append(Visible.line(note)));
        quote(text, "Schema", call.schema());
        quote(text, "Target", request.target());
        quote(text, "Statement", request.query());
        quote(text, "Parameters", request.params().isEmpty() ? null : json.write(new Value.Arr(request.params())));
        return text.toString();
    }

    private static void quote(StringBuilder text, String label, @Nullable String quoted) {
        if (quoted != null) {
            text.append('\n').append(label).append(':');
            Visible.lines(quoted).forEach(line -> text.append("\n  | ").append(line));
        }
    }

    private static String effect(Rehearsal rehearsal) {
        if (rehearsal.affected().isEmpty()) {
            return "the rows affected cannot be counted beforehand";
        }
        long rows = rehearsal.affected().getAsLong();
        return rows + (rows == 1 ? " row" : " rows") + " affected";
    }

    /** It covers the database too, since two configurations may each have a connection of this name. */
    private String fingerprint(Call call) {
        Endpoint endpoint = call.connection().endpoint();
        String place = Arrays.asList(
                        endpoint.hosts(),
                        endpoint.hostaddr(),
                        endpoint.database(),
                        endpoint.user(),
                        new TreeMap<>(endpoint.options()),
                        call.schema())
                .toString();
        try {
            return HexFormat.of()
                    .formatHex(
                            MessageDigest.getInstance("SHA-256").digest((place + call.identity(json)).getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256", e);
        }
    }
}
