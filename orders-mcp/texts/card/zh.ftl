card =
    .title = 订单卡片
    .description = 宿主用来展示 diagnose_order 结果的页面。

state =
    .waiting = 正在核对订单…
    .failed = 未能诊断
    .cancelled = 已取消，没有结果

verdict =
    .problem = 有问题
    .incomplete = 未查全
    .ok = 正常

unchecked = { $count } 项未检查
findings-omitted = 另有 { $count } 个问题，篇幅所限未列出
none = 无

finding =
    .docs = 相关政策

items = 商品
    .omitted = 另有 { $count } 项未列出

snapshots =
    .age = { $time }（{ $hours } 小时前）
    .fresh = { $time }（不到 1 小时前）
