package dev.sluice.bootstrap.training;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bootstrap.training.standin.StandIns;
import dev.sluice.testing.Command;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RehearsalIT {
    /** A stand-in that no longer satisfies its driver breaks nothing else: starts would only become slower. */
    @Test
    void everyDriverGetsItsAnswersFromItsStandInWithAndWithoutTls() throws IOException {
        try (StandIns standIns = new StandIns(Scratch.folder())) {
            Map<String, String> environment = Map.of(
                    "JAVA_HOME",
                    System.getProperty("java.home"),
                    "SLUICE_BUILD",
                    "never",
                    "SLUICE_PASSWORD_POSTGRESQL",
                    "the user's own",
                    "SLUICE_OPT_IN",
                    "billing");
            Trainee trainee = new Trainee(Sluice.CHECKOUT.resolve("sluice"), environment, Scratch.folder(), "");
            assertThat(Rehearsal.run(Cache.ALL, trainee, standIns)).isEmpty();
        }
    }

    @Test
    void trainingRunsNoCommandLineThatItIsGiven() {
        Command.Result result = Sluice.withoutConfig().run("train", "run", "call db_list");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("train is a step of");
    }
}
