package dev.sluice.bootstrap.training;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.bootstrap.training.standin.StandIns;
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
            Map<String, String> environment =
                    Map.of("JAVA_HOME", System.getProperty("java.home"), "SLUICE_BUILD", "never");
            Trainee trainee = new Trainee(Sluice.CHECKOUT.resolve("sluice"), environment, Scratch.folder(), "");
            assertThat(Rehearsal.run(Cache.ALL, trainee, standIns)).isEmpty();
        }
    }
}
