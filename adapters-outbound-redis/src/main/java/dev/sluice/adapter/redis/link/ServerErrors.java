package dev.sluice.adapter.redis.link;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;

/** Turns a server's error into a refusal that says what to do. Its first word tells its kind. */
final class ServerErrors {
    private ServerErrors() {}

    static Refusal refusal(String error) {
        String said = "Redis said: " + (error.endsWith(".") ? error : error + ".");
        return switch (error.split(" ", 2)[0]) {
            case "WRONGTYPE" ->
                Code.DATABASE_ERROR.refusal(said + " Give the key as target with no query: that reads any type, and"
                        + " tells which it is. TYPE does too.");
            case "NOPERM" ->
                Code.DATABASE_ERROR.refusal(said + " Sluice measures a value before it reads or changes it, so the"
                        + " account needs those commands too. A person can run sluice doctor for an ACL that fits.");
            case "CROSSSLOT" ->
                Code.DATABASE_ERROR.refusal(said + " On a cluster, use one key per call, or keys that share a {tag}.");
            case "READONLY" -> Code.DATABASE_ERROR.refusal(said + " Nothing was changed. Writes need the master.");
            case "MOVED", "ASK" -> Code.UNAVAILABLE.refusal("The key is moving to another node. Try again shortly.");
            case "LOADING", "BUSY", "CLUSTERDOWN", "MASTERDOWN", "TRYAGAIN" ->
                Code.UNAVAILABLE.refusal(said + " Try again shortly.");
            case "NOAUTH" ->
                Code.UNAVAILABLE.refusal("Redis wants a password, and the connection has none. A person must add it.");
            default -> Code.DATABASE_ERROR.refusal(said);
        };
    }
}
