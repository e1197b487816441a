package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Proposal;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.TreeMap;

/** Makes what a person decides on, and the digests that bind their decision to it. */
public final class Proposals {
    private final Json json;

    Proposals(Json json) {
        this.json = json;
    }

    /** The database and its approvers. Two configurations may each have a connection of one name, and one may be edited. */
    public static String scope(ConnectionSpec connection) {
        Endpoint endpoint = connection.endpoint();
        return digest(Arrays.asList(
                        endpoint.hosts(),
                        endpoint.hostaddr() + endpoint.via(),
                        endpoint.database(),
                        endpoint.user(),
                        new TreeMap<>(endpoint.options()),
                        connection.audience().approvers())
                .toString());
    }

    String fingerprint(Stage call) {
        return digest(scope(call.connection()) + json.write(Value.of(call.schema())) + call.identity(json));
    }

    Proposal ofWrite(Stage call, PreviewReport report) {
        return proposal(
                call,
                ApprovalPrompt.of(call, report, json),
                report.preview().binding(),
                ProposedWrites.ofWrite(call, report, json));
    }

    /** A live table grows while they decide, so a tenth more is covered, and they are told so. */
    Proposal ofExport(Stage call, Exporting.Outcome found, int budgetLeft) {
        int rows = found.rows();
        int most = Math.min(rows + rows / 10, call.wantedRows());
        String effect = ExportPrompt.effect(found, budgetLeft);
        String caution = ExportPrompt.caution(call, rows, most);
        return proposal(
                call,
                ExportPrompt.of(call, effect, caution, json),
                new ApprovedRows(most, null, false),
                ProposedWrites.ofExport(call, effect, caution, json));
    }

    private Proposal proposal(Stage call, String text, ApprovedRows binding, Value parts) {
        ConnectionSpec connection = call.connection();
        return new Proposal(
                fingerprint(call),
                text,
                binding,
                new Proposal.Page(connection.name(), scope(connection), json.write(parts)));
    }

    private static String digest(String text) {
        return HexFormat.of().formatHex(Digests.sha256(text.getBytes(UTF_8)));
    }
}
