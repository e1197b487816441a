package dev.sluice.domain.redis;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code DELMATCH pattern}, which is Sluice's own: Redis has no such command. The store finds the keys with SCAN, and then
 * runs one DEL of them as it would any other. The rules are asked about each key as it is found.
 */
public record PatternDelete(Bytes pattern) implements RedisOperation {
    static final String NAME = "DELMATCH";

    static boolean isNamedBy(List<Bytes> words) {
        return !words.isEmpty() && words.getFirst().keyword().equals(NAME);
    }

    static PatternDelete read(List<Bytes> words) {
        if (words.size() != 2) {
            throw Code.BAD_ARGUMENT.refusal(NAME + " takes one pattern, as SCAN's MATCH does: " + NAME + " cache:*.");
        }
        return new PatternDelete(words.getLast());
    }

    /** The command for the keys that were found. */
    public Command deleting(List<Bytes> keys) {
        List<Bytes> words = new ArrayList<>(List.of(Bytes.of("DEL")));
        words.addAll(keys);
        return CommandReader.read(words);
    }

    @Override
    public RequiredAccess needs() {
        return RequiredAccess.of(List.of(Access.to(Permission.DELETE, null)));
    }

    @Override
    public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
        return MaskPlan.BY_KEY;
    }

    @Override
    public Operation sampling(TableName key) {
        return new Page(Bytes.of(key.name()));
    }

    @Override
    public List<String> literals() {
        return List.of(pattern.text());
    }

    /** Any other pattern may hold a part of a masked key's name. */
    String redacted(MaskedKeys maskedKeys) {
        return NAME + " " + (maskedKeys.mayCount(pattern.text()) ? RedactedCommand.key(pattern, maskedKeys) : "?");
    }
}
