package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A call with what is known of it at one point of {@link Pipeline}. Each stage is made from the one before, so the
 * compiler holds their order: nothing can be run that was not permitted, nor permitted before it was judged.
 */
sealed interface Stage {
    /** Past the gates: the tool may reach this connection. */
    record Admitted(Call call, Database database, Deadline deadline) implements Stage {
        static Admitted timedFrom(long startNanos, Call call, Database database, Timekeeper time) {
            Limits limits = database.spec().limits();
            int timeoutMs = call.request.reading().export() == null
                    ? limits.timeoutMs()
                    : limits.export().timeoutMs();
            return new Admitted(call, database, new CallDeadline(time, call.caller, startNanos, timeoutMs));
        }

        @Override
        public Admitted admitted() {
            return this;
        }
    }

    /**
     * Read by the guard.
     *
     * @param keyPage set if the operation reads a {@code target} in the order of its key
     */
    record Judged(
            Admitted admitted,
            Operation operation,
            @Nullable KeyPage keyPage) implements Stage {}

    /** No rule objects, as the catalog and the time stood just now. */
    record Permitted(Judged judged, CatalogFacts facts, MaskPlan plan) implements Stage {
        @Override
        public Admitted admitted() {
            return judged.admitted();
        }

        Operation operation() {
            return judged.operation();
        }
    }

    Admitted admitted();

    default Call call() {
        return admitted().call();
    }

    default Database database() {
        return admitted().database();
    }

    default Deadline deadline() {
        return admitted().deadline();
    }

    default Request request() {
        return call().request;
    }

    default ConnectionSpec connection() {
        return database().spec();
    }

    /** An undo runs where its write did, so that the rules judge the same tables. */
    default @Nullable String schema() {
        Undo undo = call().undo;
        return undo != null
                ? undo.contents().schema()
                : connection().tables().schemaFor(request().schema());
    }

    default boolean changesProduction() {
        return request().tool().writes()
                && !request().writing().dryRun()
                && connection().isProduction();
    }

    default int wantedRows() {
        Limits limits = connection().limits();
        if (request().reading().export() != null) {
            return Math.min(
                    Objects.requireNonNullElse(request().reading().limit(), Integer.MAX_VALUE),
                    limits.export().rows());
        }
        return Math.min(
                Objects.requireNonNullElse(request().reading().limit(), limits.defaultRows()), limits.maxRows());
    }

    /** Lends the catalog, in which names resolve as they will for this call. */
    default <T> T withCatalog(Function<Catalog, T> use) {
        deadline().check();
        return database().read(store -> store.withCatalog(connection(), schema(), false, deadline(), use));
    }

    /** Whose call it is, and all that decides what it does, which cursors and approvals are bound to. */
    default String identity(Json json) {
        Request request = request();
        return json.write(new Value.Arr(List.of(
                Value.of(call().caller.owner()),
                Value.of(request.tool().label()),
                Value.of(connection().name()),
                Value.of(request.schema()),
                Value.of(request.target()),
                Value.of(request.survey().search()),
                Value.of(request.survey().compare()),
                Value.of(request.query()),
                Value.of(request.writing().undo()),
                new Value.Arr(request.params()),
                Value.of(request.reading().explain()),
                Value.of(
                        request.reading().export() == null
                                ? null
                                : request.reading().export() + " " + wantedRows()))));
    }
}
