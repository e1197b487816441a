package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.ServerSession;
import dev.sluice.application.port.out.ServerSession.Home;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;

/** Decides for every engine whether a session may be stopped, and what a person's approval of that holds for. */
public record SessionEnding(SessionEnd end, ServerSession session) {
    static final String UNPLACED =
            "The server does not tell which database it works in, so a person must approve on any env.";

    /** A session that commits many times a second is in another transaction by the time that anyone has answered. */
    private static final int LASTING_SECONDS = 1;

    /**
     * Refuses unless the session exists, and may be the connection's own.
     *
     * @param grant what the account needs to see other accounts' sessions
     */
    public static SessionEnding of(SessionEnd end, Optional<ServerSession> found, String grant) {
        ServerSession session = found.orElseThrow(() -> Code.DATABASE_ERROR.refusal("The account sees no session "
                + end.id()
                + ", so nothing was stopped. It may have ended already. Seeing those of other accounts takes "
                + grant + "."));
        if (session.home() == Home.OTHER_DATABASE || session.home() == Home.SERVER) {
            throw Code.PERMISSION_DENIED.refusal("Session " + end.id()
                    + (session.home() == Home.SERVER
                            ? " is the server's own, or Sluice's."
                            : " works in another database.")
                    + " Only a client of this connection's own database can be stopped.");
        }
        if (end.statementOnly() && !session.activity().running()) {
            throw Code.DATABASE_ERROR.refusal(
                    "Session " + end.id() + " is running nothing, so there is nothing to cancel."
                            + " An idle transaction keeps its locks until its session is ended.");
        }
        return new SessionEnding(end, session);
    }

    public Preview preview(Approved request) {
        Preview preview = request.startPreview();
        preview.ending = this;
        TableName name = preview.alias("session " + end.id());
        Effect.Change change = end.statementOnly() ? Effect.Change.CANCEL : Effect.Change.END;
        preview.add(new Effect(1, name, change, Effect.Count.exactly(1), "session", false));
        preview.cannotUndo(null, loss());
        if (mayBeProductions()) {
            preview.unknown(null, UNPLACED);
        }
        preview.bind(name, Value.of(session.identity()));
        ServerSession.Transaction transaction = session.transaction();
        if (end.statementOnly()) {
            preview.bind(
                    name,
                    Value.texts(List.of(
                            session.activity().statement(), session.activity().started())));
        } else if (transaction != null
                && (request.isBound() ? !preview.isAsApproved() : transaction.age() >= LASTING_SECONDS)) {
            // A pool lends the session again once the transaction that was in the way has ended.
            preview.bind(name, Value.texts(List.of(transaction.identity())));
        }
        return preview;
    }

    /** A store calls this just before it stops the session, with what it has found on that same link. */
    public void confirm(Approved request) {
        boolean covered = request.isBound()
                ? preview(request).isAsApproved()
                : !mayBeProductions() || request.connection().isProduction();
        if (!covered) {
            throw Code.ROWS_CHANGED.refusal(
                    "Nothing was stopped: session " + end.id() + " is no longer the one that was"
                            + " looked at, or has gone on to other work. If it is still in the way, repeat the call.");
        }
    }

    boolean mayBeProductions() {
        return session.home() == Home.UNKNOWN;
    }

    /** What the model may know. A statement can name a closed table. */
    Value describe(TableRules rules) {
        ServerSession.Activity activity = session.activity();
        ServerSession.Transaction transaction = session.transaction();
        boolean shown = !activity.statement().isEmpty() && !rules.restrictsAnything() && !mayBeProductions();
        return new Fields()
                .put("id", end.id())
                .put("account", session.account())
                .put("age_s", session.age())
                .put("transaction_age_s", transaction == null ? null : Value.of(transaction.age()))
                .put("state", activity.state())
                .put("state_s", activity.seconds())
                .put("statement", shown ? activity.statement() : null)
                .build();
    }

    String loss() {
        return end.statementOnly()
                ? "Its statement fails, and its client gets an error."
                : "Its connection is closed, and whatever it has not committed is lost.";
    }
}
