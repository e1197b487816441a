package dev.sluice.bootstrap.serve;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.ZoneId;
import javax.crypto.Mac;

/** Starts the parts of the JDK that a login would otherwise wait for, while the config is still being read. */
final class HeadStart {

    private HeadStart() {}

    static void begin() {
        Thread.ofPlatform().name("jars").daemon().start(HeadStart::openJars);
        Thread.ofPlatform().name("crypto").daemon().start(HeadStart::loadSecurityProviders);
    }

    /** The first search for any service opens every jar. The audit trail needs this one. */
    private static void openJars() {
        var _ = ZoneId.systemDefault();
    }

    private static void loadSecurityProviders() {
        try {
            var _ = new SecureRandom().nextInt();
            var _ = Mac.getInstance("HmacSHA256");
        } catch (GeneralSecurityException _) {
            // A login that needs it will say so.
        }
    }
}
