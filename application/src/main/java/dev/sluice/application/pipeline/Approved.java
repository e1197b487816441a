package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation that has passed every check. Only the pipeline can make one, and a store runs nothing else. */
public final class Approved {
    private final Stage.Permitted call;
    private final Scope scope;
    private final RuleCheck rules;

    /**
     * How far an operation may go.
     *
     * @param binding what a person was shown, if one was asked
     */
    record Scope(
            int limit,
            @Nullable String position,
            @Nullable ApprovedRows binding,
            Supplier<Sink> scratch,
            Journaling journaling) {}

    Approved(Stage.Permitted call, Scope scope, RuleCheck rules) {
        this.call = call;
        this.scope = scope;
        this.rules = rules;
    }

    /** The policy that it was approved under: access, table rules, masking and limits. A store keeps none of its own. */
    public ConnectionSpec connection() {
        return call.connection();
    }

    /** The operation, as the type that this engine's guard makes. */
    public <T extends Operation> T operation(Class<T> type) {
        return type.cast(call.operation());
    }

    /** The catalog facts that the operation was judged on. */
    public CatalogFacts facts() {
        return call.facts();
    }

    /** What {@link Store#read} must confirm, with its tables locked, before it runs anything, or else throw {@code FactsOutdated}. */
    public List<CatalogReply> unconfirmed() {
        return KeptFacts.toConfirm(call.call());
    }

    /** The call's schema, else the connection's first; null for the database's default. */
    public @Nullable String schema() {
        return call.schema();
    }

    /** The most items that the sink will take. Offering one more is how it learns that more exist. */
    public int limit() {
        return scope.limit();
    }

    /**
     * Whether the whole result is wanted, uncut. The store then streams it, from one snapshot if it can. One that can only
     * give pages is asked again from {@link Sink#resumeAt}.
     */
    public boolean exports() {
        return call.request().reading().export() != null;
    }

    /** How much of one value is worth fetching. */
    public int maxChars() {
        return exports() ? Integer.MAX_VALUE : connection().limits().maxChars();
    }

    /** What the store passed to {@link Sink#resumeAt} for the previous page. A caller can forge it. */
    public @Nullable String position() {
        return scope.position();
    }

    /** The items to skip, for a store that does not use {@link Sink#resumeAt}. */
    public long offset() {
        return Cursors.offset(scope.position());
    }

    public Deadline deadline() {
        return call.deadline();
    }

    /** The person whom a shared server runs it for, by {@code Identity.id}; null on their own machine. */
    public @Nullable String sharedUser() {
        Identity person = call.call().caller.identity();
        return person.isLocal() ? null : person.id();
    }

    /** Whether the write is to be rolled back, or not sent where it could not be. Never true on production. */
    public boolean dryRun() {
        return call.request().writing().dryRun();
    }

    /** Whether a write past the cap must be refused by reading, even where running it and rolling back would tell. */
    public boolean countsFirst() {
        return connection().isProduction();
    }

    /** Whether a person was shown this write's rows, so that the store must find them again and {@link Preview#confirm} them. */
    public boolean isBound() {
        return scope.binding() != null;
    }

    public Preview startPreview() {
        return new Preview(this, scope.binding(), 0);
    }

    /** A preview that holds only the cap, for a statement of a batch whose earlier ones have affected so many rows. */
    public Preview startCount(long soFar) {
        return new Preview(this, null, soFar);
    }

    /** A sink like the write's own, which nobody reads. With it a preview can tell whether the answer would fit. */
    public Sink scratchSink() {
        return scope.scratch().get();
    }

    public long maxAffected() {
        return connection().writes().maxAffectedRows();
    }

    /** Holds what a write has really done to the cap. Call this while it can still be undone. */
    public void checkAffected(long rows) {
        if (rows > maxAffected()) {
            throw tooMany(rows + " rows");
        }
    }

    Refusal tooMany(String amount) {
        return Code.TOO_MANY_AFFECTED.refusal("The write would affect " + amount + ", and at most " + maxAffected()
                + " may be affected. Nothing was changed. Narrow it, or work in batches.");
    }

    /** Whether the write is to keep what it changes, so that it can be undone. {@link Undoer} says what that asks. */
    public boolean keepsImages() {
        return !dryRun() && previewsUndo();
    }

    /** Whether the write's preview is to say what could not be undone. A dry run's is too. */
    public boolean previewsUndo() {
        return Journaling.whyOff(call).isEmpty();
    }

    /**
     * Makes the images durable, or refuses. It is the last step before the commit. A second call replaces the first.
     *
     * @param images what the write changed, as it was and as it is left, in a form that only the store reads
     * @param effects what it did, from which a person will know it
     * @param reached what it did to tables that its text does not name exactly, which the rules must also allow an undo
     */
    public void keep(byte[] images, List<Effect> effects, Set<Access> reached) {
        scope.journaling().keep(images, effects, reached);
    }

    /** In place of {@link #keep}, as {@link Preview#cannotUndo}. It refuses if a person was told otherwise. */
    public void cannotKeep(@Nullable TableName about, String sentence) {
        scope.journaling().cannotKeep(new Preview.Remark(Preview.Topic.NO_UNDO, about, sentence));
    }

    /**
     * For a write that has no moment before its commit: replaces what {@link #keep} was given beforehand, now that the
     * result is known. It never refuses, since the write has been applied.
     *
     * @param images null if there is nothing to undo
     */
    public void completeKept(byte @Nullable [] images) {
        scope.journaling().complete(images);
    }

    /** In place of {@link #completeKept}, where the write has turned out not to be undoable. */
    public void couldNotKeep(String sentence) {
        scope.journaling().couldNotKeep(sentence);
    }

    Journaling journaling() {
        return scope.journaling();
    }

    Masking masking() {
        return connection().masking();
    }

    void require(Access access, String why, Function<Set<TableName>, CatalogFacts> catalog) {
        rules.require(call.judged(), call.facts(), access, why, catalog);
    }
}
