package dev.sluice.domain.redis;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A judged Redis request. */
public sealed interface RedisOperation extends Operation
        permits RedisOperation.Run, RedisOperation.Page, PatternDelete {
    /** One command of the table. */
    record Run(Command command, RequiredAccess needs) implements RedisOperation {
        @Override
        public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
            return CommandMasking.plan(command, masking);
        }

        /** A sample is masked as a page of its own key would be, whatever other keys the command names. */
        @Override
        public Operation sampling(TableName key) {
            return new Page(Bytes.of(key.name()));
        }

        @Override
        public Optional<SessionEnd> sessionEnd() {
            return command.sessionEnd();
        }

        @Override
        public List<String> literals() {
            return command.words().stream().map(Bytes::text).toList();
        }
    }

    /** A page of one key's contents, whatever its type. */
    record Page(Bytes key) implements RedisOperation {
        @Override
        public RequiredAccess needs() {
            return RequiredAccess.toRead(Set.of(TableName.of(key.text())));
        }

        @Override
        public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
            MaskedKeys maskedKeys = new MaskedKeys(masking);
            return maskedKeys.masksKey(key.text())
                    ? new KeyPlans.Hidden(maskedKeys.label(key.text()), false)
                    : new KeyPlans.Shown(TableName.of(key.text()), maskedKeys, true);
        }
    }
}
