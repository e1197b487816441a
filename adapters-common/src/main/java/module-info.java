/** What the adapters share. */
module dev.sluice.adapter.common {
    requires transitive dev.sluice.application;
    requires transitive tools.jackson.core;
    requires java.net.http;
    requires com.nimbusds.jose.jwt;

    exports dev.sluice.adapter.common.account;
    exports dev.sluice.adapter.common.json;
    exports dev.sluice.adapter.common.link;
    exports dev.sluice.adapter.common.notice;
    exports dev.sluice.adapter.common.oidc;
    exports dev.sluice.adapter.common.rate;
    exports dev.sluice.adapter.common.secret;
    exports dev.sluice.adapter.common.tls;
}
