//! TLS contexts, connections and sessions. The numbers are the `SSL_CTRL_` commands behind the headers' macros.

use super::vocabulary::*;

functions! {
    "OpenSSL::SSL::SSLError" {
        SSL_CTX_new() -> New<SSL_CTX> = self::new_context;
        SSL_CTX_get_options(SSL_CTX) -> Long;
        SSL_CTX_set_options(SSL_CTX, Long) -> Long;
        SSL_CTX_clear_options(SSL_CTX, Long) -> Long;
        SSL_CTX_set_mode(SSL_CTX, Fixed<33>, Long, Null) -> Long = SSL_CTX_ctrl;
        SSL_CTX_set_min_proto_version(SSL_CTX, Fixed<123>, Long, Null) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_set_max_proto_version(SSL_CTX, Fixed<124>, Long, Null) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_get_security_level(SSL_CTX) -> Int;
        SSL_CTX_set_security_level(SSL_CTX, Int) -> ();
        SSL_CTX_get_ciphers(SSL_CTX) -> Each<Lent<SSL_CIPHER>>;
        SSL_CTX_set_cipher_list(SSL_CTX, Text) -> Status;
        SSL_CTX_set_ciphersuites(SSL_CTX, Text) -> Status;
        SSL_CTX_set1_groups_list(SSL_CTX, Fixed<92>, FixedLong<0>, Text) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_set1_sigalgs_list(SSL_CTX, Fixed<98>, FixedLong<0>, Text) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_set1_client_sigalgs_list(SSL_CTX, Fixed<102>, FixedLong<0>, Text) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_set_dh_auto(SSL_CTX, Fixed<118>, Long, Null) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_set_tmp_dh(SSL_CTX, Fixed<3>, FixedLong<0>, DH) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_set_post_handshake_auth(SSL_CTX, Fixed<1>) -> ();
        SSL_CTX_set_alpn_protos(SSL_CTX, Bytes, Len) -> Int;

        SSL_CTX_use_certificate(SSL_CTX, X509) -> Status;
        SSL_CTX_use_PrivateKey(SSL_CTX, EVP_PKEY) -> Status;
        SSL_CTX_check_private_key(SSL_CTX) -> Status;
        SSL_CTX_set1_chain(SSL_CTX, Fixed<88>, FixedLong<1>, List<X509>) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_add_extra_chain_cert(SSL_CTX, Fixed<14>, FixedLong<0>, Gift<X509>) -> LongStatus = SSL_CTX_ctrl;
        SSL_CTX_add_client_CA(SSL_CTX, X509) -> Status;
        SSL_CTX_set1_cert_store(SSL_CTX, X509_STORE) -> ();
        SSL_CTX_load_verify_file(SSL_CTX, Text) -> Status;
        SSL_CTX_load_verify_dir(SSL_CTX, Text) -> Status;
        SSL_CTX_set_verify(SSL_CTX, Int, OnVerify) -> ();
        SSL_CTX_set_verify_depth(SSL_CTX, Int) -> ();

        SSL_CTX_set_client_cert_cb(SSL_CTX, OnClientCertificate) -> ();
        SSL_CTX_set_tmp_dh_callback(SSL_CTX, OnDhParameters) -> ();
        SSL_CTX_set_info_callback(SSL_CTX, OnState) -> ();
        SSL_CTX_set_keylog_callback(SSL_CTX, OnKeyLog) -> ();
        SSL_CTX_set_tlsext_servername_callback(SSL_CTX, Fixed<53>, OnServerName) -> LongStatus = SSL_CTX_callback_ctrl;
        SSL_CTX_set_alpn_select_cb(SSL_CTX, OnAlpn, Null) -> ();
        SSL_CTX_set_next_proto_select_cb(SSL_CTX, OnNpn, Null) -> ();
        SSL_CTX_set_next_protos_advertised_cb(SSL_CTX, OnNpnOffer, Null) -> ();
        SSL_CTX_sess_set_get_cb(SSL_CTX, OnFindSession) -> ();
        SSL_CTX_sess_set_new_cb(SSL_CTX, OnNewSession) -> ();
        SSL_CTX_sess_set_remove_cb(SSL_CTX, OnRemoveSession) -> ();

        SSL_CTX_set_timeout(SSL_CTX, Long) -> Long;
        SSL_CTX_set_session_id_context(SSL_CTX, Bytes, Len) -> Status;
        SSL_CTX_add_session(SSL_CTX, SSL_SESSION) -> bool;
        SSL_CTX_remove_session(SSL_CTX, SSL_SESSION) -> bool;
        SSL_CTX_flush_sessions(SSL_CTX, Long) -> ();
        SSL_CTX_sess_set_cache_size(SSL_CTX, Fixed<42>, Long, Null) -> Long = SSL_CTX_ctrl;
        SSL_CTX_sess_get_cache_size(SSL_CTX, Fixed<43>, FixedLong<0>, Null) -> Long = SSL_CTX_ctrl;
        SSL_CTX_set_session_cache_mode(SSL_CTX, Fixed<44>, Long, Null) -> Long = SSL_CTX_ctrl;
        SSL_CTX_get_session_cache_mode(SSL_CTX, Fixed<45>, FixedLong<0>, Null) -> Long = SSL_CTX_ctrl;
        SSL_CTX_sess_statistic(SSL_CTX, Int, FixedLong<0>, Null) -> Long = SSL_CTX_ctrl;

        SSL_new(SSL_CTX) -> New<SSL>;
        SSL_set_fd(SSL, Int) -> Status;
        SSL_set_SSL_CTX(SSL, SSL_CTX) -> NonNull;
        SSL_set_tlsext_host_name(SSL, Fixed<55>, FixedLong<0>, Opt<Text>) -> LongStatus = SSL_ctrl;
        SSL_get_servername(SSL, Fixed<0>) -> Text;
        SSL_is_server(SSL) -> bool;
        SSL_shutdown(SSL) -> Int;
        SSL_pending(SSL) -> Int;
        SSL_get_version(SSL) -> Text;
        SSL_state_string(SSL) -> Text;
        SSL_state_string_long(SSL) -> Text;
        SSL_get_verify_result(SSL) -> Long;
        SSL_get_certificate(SSL) -> Dup<X509>;
        SSL_get0_peer_certificate(SSL) -> Dup<X509>;
        SSL_get_peer_cert_chain(SSL) -> Each<Dup<X509>>;
        SSL_get_client_CA_list(SSL) -> Each<Dup<X509_NAME>>;
        SSL_get_finished(SSL, Room, Size) -> Long;
        SSL_get_peer_finished(SSL, Room, Size) -> Long;
        SSL_export_keying_material(SSL, Room, Size, Bytes, Size, Opt<Bytes>, Size, Int) -> Status;
        SSL_get_peer_tmp_key(SSL, Fixed<109>, FixedLong<0>, Out<New<EVP_PKEY>>) -> LongStatus = SSL_ctrl;
        SSL_get0_signature_name(SSL, Fixed<140>, FixedLong<0>, Out<Text>) -> LongStatus = SSL_ctrl;
        SSL_get0_peer_signature_name(SSL, Fixed<141>, FixedLong<0>, Out<Text>) -> LongStatus = SSL_ctrl;
        SSL_get_negotiated_group(SSL, Fixed<134>, FixedLong<0>, Null) -> Long = SSL_ctrl;
        SSL_group_to_name(SSL, Int) -> Text;
        SSL_get_current_cipher(SSL) -> Lent<SSL_CIPHER>;
        SSL_CIPHER_get_name(SSL_CIPHER) -> Text;
        SSL_CIPHER_get_version(SSL_CIPHER) -> Text;
        SSL_CIPHER_get_bits(SSL_CIPHER, Out<Int>) -> Int;
        SSL_session_reused(SSL) -> bool;
        SSL_set_session(SSL, SSL_SESSION) -> Status;
        SSL_get1_session(SSL) -> New<SSL_SESSION>;
    }
    "OpenSSL::SSL::Session::SessionError" {
        d2i_SSL_SESSION(Null, Der, Size) -> New<SSL_SESSION>;
        i2d_SSL_SESSION(SSL_SESSION, Encoded) -> EncodedLength;
        PEM_read_bio_SSL_SESSION(BIO, Null, OnPassword, Null) -> New<SSL_SESSION>;
        PEM_write_bio_SSL_SESSION(Output, SSL_SESSION) -> Status;
        SSL_SESSION_print(Output, SSL_SESSION) -> Status;
        SSL_SESSION_get_protocol_version(SSL_SESSION) -> Int;
        SSL_SESSION_get_time(SSL_SESSION) -> Long;
        SSL_SESSION_set_time(SSL_SESSION, Long) -> Long;
        SSL_SESSION_get_timeout(SSL_SESSION) -> Long;
        SSL_SESSION_set_timeout(SSL_SESSION, Long) -> Long;
    }
}

unsafe fn new_context() -> Pointer {
    // SAFETY: the method is static.
    unsafe { ffi::SSL_CTX_new(ffi::TLS_method()).cast() }
}
