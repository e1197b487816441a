package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.ApprovedRows;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a store learns about a write by reading. It refuses as soon as the write is past its limits, so the store never
 * reads further than one row past them.
 *
 * <p>A store fills one for the person who decides. It fills another in the write's own transaction, under lock, and
 * calls {@link #confirm} before it changes anything.
 */
public final class Preview {
    private static final int SAMPLE_ROWS = 5;

    private final Approved request;
    private final @Nullable ApprovedRows approved;
    private final List<Effect> effects = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private final Set<Remark> remarks = new LinkedHashSet<>();
    private final Set<TableName> aliases = new HashSet<>();
    private Function<Set<TableName>, CatalogFacts> catalog = _ -> CatalogFacts.NONE;
    private long counted;

    /** Set if the write stops a session, and touches no row. */
    @Nullable
    SessionEnding ending;

    /** The sum of each key's digest, which is the same in whatever order the rows were found. */
    private @Nullable BigInteger keys;

    /**
     * One row that the write would touch, not yet masked.
     *
     * @param before null for a new row
     * @param after the values that the write sets; null for a row that goes, and where reading cannot tell
     */
    public record Sample(
            TableName table,
            @Nullable Value before,
            @Nullable Value after) {}

    /**
     * A sentence for the person. It holds no stored value.
     *
     * @param table what it is about, if that is a table that the statement may not name. If that is closed, the model
     *     is not shown the sentence.
     */
    record Remark(Topic topic, @Nullable TableName table, String text) {}

    enum Topic {
        UNKNOWN,
        IRREVERSIBLE,
        NO_UNDO,
        UNDO_GAP,
        NOTE
    }

    Preview(Approved request, @Nullable ApprovedRows approved, long counted) {
        this.request = request;
        this.approved = approved;
        this.counted = counted;
    }

    /** The most rows that are worth reading next. Finding this many means that the write is refused. */
    public long worthReading() {
        long most = approved == null ? request.maxAffected() : Math.min(request.maxAffected(), approved.counted());
        return Math.min(most - counted, Long.MAX_VALUE - 1) + 1;
    }

    /** Adds an effect, or refuses the write if that takes it past the cap or past what a person approved. */
    public void add(Effect effect) {
        effects.add(effect);
        counted += effect.count().binds() ? effect.count().number() : 0;
        if (approved != null && counted > approved.counted()) {
            throw approved.keys() == null ? moreThanApproved(approved) : rowsChanged();
        }
        if (counted > request.maxAffected()) {
            throw request.tooMany("more than " + request.maxAffected() + " " + effect.unit() + "s"
                    + (effect.cascade() ? ", with those that foreign keys reach" : ""));
        }
    }

    /**
     * A name for an effect on tables that the statement itself names, where their own names are secret or too many. Table
     * rules have passed those tables, and do not judge the alias.
     */
    public TableName alias(String text) {
        TableName alias = TableName.of(text);
        aliases.add(alias);
        return alias;
    }

    /** Asks for a permission that only the data shows to be needed, as dropping a column with values needs delete. */
    public void require(Access access, String why) {
        request.require(access, why, catalog);
    }

    /** Lets the rules ask about a table that {@link #require} brings up: it may be a partition of another. */
    public void resolveWith(Function<Set<TableName>, CatalogFacts> catalog) {
        this.catalog = catalog;
    }

    /** Whether a column may be masked, so that no count may depend on its values. */
    public boolean masks(TableName table, Column column) {
        return request.masking().mayMaskIn(table, column);
    }

    /** How many more rows the write may affect. */
    public long room() {
        return request.maxAffected() - counted;
    }

    /** Binds an approval to one row. The key must read the same whenever that row is found again. */
    public void bind(TableName table, Value key) {
        BigInteger digest = new BigInteger(1, Digests.sha256((table + "\0" + key).getBytes(UTF_8)));
        keys = keys == null ? digest : keys.add(digest);
    }

    /** How many more rows the sample takes. A write that is being confirmed shows none. */
    public int samplesWanted() {
        return approved == null ? Math.min(SAMPLE_ROWS, request.limit()) - samples.size() : 0;
    }

    public void sample(Sample sample) {
        if (samplesWanted() > 0) {
            samples.add(sample);
        }
    }

    /** Says what reading could not tell, as in "The trigger audit_orders runs on orders." */
    public void unknown(@Nullable TableName about, String sentence) {
        remarks.add(new Remark(Topic.UNKNOWN, about, sentence));
    }

    /** Says what cannot be taken back, as in "The view open_orders is dropped with it." */
    public void irreversible(@Nullable TableName about, String sentence) {
        remarks.add(new Remark(Topic.IRREVERSIBLE, about, sentence));
    }

    /** Says why no undo will be offered, as in "The table events has no key." */
    public void cannotUndo(@Nullable TableName about, String sentence) {
        remarks.add(new Remark(Topic.NO_UNDO, about, sentence));
    }

    /** Says what an undo would leave as it is, as in "What triggers do is not taken back." */
    public void undoLeavesOut(@Nullable TableName about, String sentence) {
        remarks.add(new Remark(Topic.UNDO_GAP, about, sentence));
    }

    /** Says anything else that is worth knowing. */
    public void note(String sentence) {
        remarks.add(new Remark(Topic.NOTE, null, sentence));
    }

    /** Refuses unless these are the rows that the person was shown. It does nothing where nobody was asked. */
    public void confirm() {
        if (approved != null && !isAsApproved()) {
            throw rowsChanged();
        }
    }

    boolean isAsApproved() {
        return approved != null && binding().isCoveredBy(approved);
    }

    public static Refusal rowsChanged() {
        return Code.ROWS_CHANGED.refusal("Nothing was changed: the write would no longer touch the rows that the person"
                + " was shown. Repeat the call to ask them again. If it picks rows by chance, name their keys.");
    }

    /** The rows that the write would affect; empty unless every effect was counted. */
    public OptionalLong affected() {
        return effects.stream().allMatch(effect -> effect.count().binds())
                ? OptionalLong.of(counted)
                : OptionalLong.empty();
    }

    boolean touchesNothing() {
        return effects.stream().allMatch(Effect::isNothing)
                && remarks.stream()
                        .noneMatch(remark -> remark.topic() == Topic.UNKNOWN || remark.topic() == Topic.IRREVERSIBLE);
    }

    boolean isUndoable() {
        return remarks.stream().noneMatch(remark -> remark.topic() == Topic.NO_UNDO);
    }

    ApprovedRows binding() {
        return new ApprovedRows(counted, keys == null ? null : keys.toString(Character.MAX_RADIX), isUndoable());
    }

    boolean isAlias(TableName table) {
        return aliases.contains(table);
    }

    List<Effect> effects() {
        return effects;
    }

    List<Sample> samples() {
        return samples;
    }

    List<String> said(Topic topic) {
        return remarks.stream()
                .filter(remark -> remark.topic() == topic)
                .map(Remark::text)
                .toList();
    }

    List<Remark> remarks() {
        return List.copyOf(remarks);
    }

    private static Refusal moreThanApproved(ApprovedRows approved) {
        return Code.TOO_MANY_AFFECTED.refusal("Nothing was changed: the write would now affect more than the "
                + approved.counted() + " that the person approved. Repeat the call to ask them again.");
    }
}
